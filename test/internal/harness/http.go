package harness

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"testing"
)

// listeningOn is how exporter-toolkit, in the exporter and in Prometheus, logs the bound address.
const listeningOn = `Listening on".*?address"?[=:]"?(127\.0\.0\.1:\d+)\D`

// Response is a whole HTTP response.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Err is nil for a 2xx status, and otherwise describes the response.
func (r Response) Err() error {
	if r.Status/100 == 2 {
		return nil
	}
	return fmt.Errorf("HTTP %d: %.1000s", r.Status, r.Body)
}

// Get fetches a URL. Only a failure to get any response is an error.
func Get(url string, header http.Header) (Response, error) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return Response{}, err
	}
	request.Header = header
	request.Close = true // The next server on this port may be another process.
	return send(&http.Client{Timeout: Patience}, request)
}

func getOK(url string) error {
	response, err := Get(url, nil)
	if err != nil {
		return err
	}
	return response.Err()
}

func send(client *http.Client, request *http.Request) (Response, error) {
	response, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return Response{response.StatusCode, response.Header, string(body)}, err
}

// FreeAddress returns a loopback address for a server that cannot pick its own
// port, or must come back on the same one. The port lies below the ephemeral
// range, so no outgoing connection takes it meanwhile, and is reserved against
// other tests, in any process, by holding its UDP twin until the test ends.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		address := fmt.Sprintf("127.0.0.1:%d", 20000+rand.IntN(10000))
		reservation, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { reservation.Close() })
		if listener, err := net.Listen("tcp", address); err == nil {
			Must(t, listener.Close())
			return address
		}
	}
	t.Fatal("found no free port")
	return ""
}
