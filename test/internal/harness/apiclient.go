package harness

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

// AdminToken is the token of the administrator of every test's apiserver.
const AdminToken = "test-token"

// APIClient calls one apiserver.
type APIClient struct {
	URL string

	client *http.Client
}

// NewAPIClient returns a client for the apiserver at host:port, whose certificate is from ca.
func NewAPIClient(t testing.TB, address string, ca Certificate) *APIClient {
	client := &http.Client{Timeout: Patience, Transport: &http.Transport{TLSClientConfig: ca.ClientConfig(), ForceAttemptHTTP2: true}}
	t.Cleanup(client.CloseIdleConnections)
	return &APIClient{URL: "https://" + address, client: client}
}

// Request is a call to the Kubernetes API.
type Request struct {
	Method      string // default GET
	Path        string // with its query
	Body        string
	ContentType string // default application/json
	UserAgent   string
	Token       string // default the administrator's
}

// Do sends a request. Only a failure to get any response is an error.
func (c *APIClient) Do(ctx context.Context, r Request) (Response, error) {
	request, err := c.newRequest(ctx, r)
	if err != nil {
		return Response{}, err
	}
	return send(c.client, request)
}

// Stream sends a request, and leaves the reading of its response to the caller.
func (c *APIClient) Stream(t testing.TB, r Request) io.Reader {
	t.Helper()
	request, err := c.newRequest(t.Context(), r)
	Must(t, err)
	response, err := c.client.Do(request) //nolint:bodyclose // The test's cleanup closes it.
	Must(t, err)
	t.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", r.Path, response.Status)
	}
	return response.Body
}

func (c *APIClient) newRequest(ctx context.Context, r Request) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, c.URL+r.Path, strings.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+cmp.Or(r.Token, AdminToken))
	request.Header.Set("Content-Type", cmp.Or(r.ContentType, "application/json"))
	request.Header.Set("User-Agent", cmp.Or(r.UserAgent, "harness"))
	return request, nil
}

// MustDo sends a request that must succeed.
func (c *APIClient) MustDo(t testing.TB, r Request) Response {
	t.Helper()
	response, err := c.Do(t.Context(), r)
	if err := cmp.Or(err, response.Err()); err != nil {
		t.Fatalf("%s %s: %v", cmp.Or(r.Method, http.MethodGet), r.Path, err)
	}
	return response
}

// Scrape returns the apiserver's own metrics.
func (c *APIClient) Scrape(t testing.TB) Metrics {
	t.Helper()
	return ParseMetrics(t, c.MustDo(t, Request{Path: "/metrics"}).Body)
}
