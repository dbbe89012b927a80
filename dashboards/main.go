// Command dashboards writes the Grafana dashboards, as JSON, into the working directory.
package main

import (
	"log"
	"os"
)

func boards() []board {
	return []board{overview(), etcdLatency(), webhooks(), slowRequests(), clients()}
}

func main() {
	for _, b := range boards() {
		content, err := b.render()
		if err == nil {
			err = os.WriteFile(b.file(), content, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", b.file(), err)
		}
	}
}
