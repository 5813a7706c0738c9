// Package manifest holds the manifests of the extension and the native host.
package manifest

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"

	"errand/internal/protocol"
)

var (
	//go:embed extension.json
	extensionJSON []byte
	//go:embed host.json
	hostJSON []byte
)

func extension() (fields struct {
	Version string
	Key     []byte
}) {
	if err := json.Unmarshal(extensionJSON, &fields); err != nil {
		panic(err)
	}
	return fields
}

// Version is the version of Errand as a whole.
func Version() string { return extension().Version }

// ExtensionID is the id that Chrome derives from the manifest's key.
func ExtensionID() string {
	sum := sha256.Sum256(extension().Key)
	var id []byte
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	return string(id)
}

// Origin is the extension's origin, which Chrome gives the host as its argument.
func Origin() string { return "chrome-extension://" + ExtensionID() + "/" }

// Host returns the native-host manifest for the program at path.
func Host(path string) ([]byte, error) {
	var fields map[string]any
	if err := json.Unmarshal(hostJSON, &fields); err != nil {
		return nil, err
	}
	fields["name"], fields["path"], fields["allowed_origins"] = protocol.HostName, path, []string{Origin()}
	return json.MarshalIndent(fields, "", "  ")
}
