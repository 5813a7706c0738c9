package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"

	"errand/internal/home"
	"errand/internal/install"
	"errand/internal/serve"
	"errand/internal/wire"
)

const maxLogSize = 1 << 20

func serveExtension() error {
	stdout, err := wire.ClaimStdout()
	if err == nil {
		err = install.AdoptHome()
	}
	if err != nil {
		return err
	}
	logToFile()
	return serve.Run(context.Background(), os.Stdin, stdout)
}

// logToFile keeps warnings and crashes, since nobody sees a host's stderr. A broken data folder is the handshake's to report.
func logToFile() {
	dir, err := home.Data()
	if err != nil {
		return
	}
	path, flags := filepath.Join(dir, "host.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogSize {
		flags |= os.O_TRUNC
	}
	if file, err := os.OpenFile(path, flags, 0o600); err == nil {
		log.SetOutput(file)
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
	}
}
