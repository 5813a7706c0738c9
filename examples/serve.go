// Package examples holds a small shop to try Errand on, offline.
package examples

import (
	"embed"
	"net"
	"net/http"
	"time"
)

// Files holds the shop, under shop/.
//
//go:embed shop
var Files embed.FS

// Serve serves the shop on a loopback port, and returns its address.
func Serve() (address string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{Handler: http.FileServerFS(Files), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String() + "/shop/", func() { _ = server.Close() }, nil
}
