package recent

import (
	"fmt"
	"runtime"
	"testing"
)

func TestAValueStaysUntilCleared(t *testing.T) {
	var cache Cache[int]
	key := &Key{"update", "", "leases"}
	*cache.Of(key) = 7
	if got := *cache.Of(key); got != 7 {
		t.Errorf("got %d, want 7", got)
	}
	cache.Clear()
	if got := *cache.Of(key); got != 0 {
		t.Errorf("got %d after Clear", got)
	}
}

func TestAKeyNeverGetsTheValueOfAnother(t *testing.T) {
	var cache Cache[string]
	check := func(key Key) {
		value := cache.Of(&key)
		want := fmt.Sprintf("%q", key)
		if *value != "" && *value != want {
			t.Fatalf("%s got the value of %s", want, *value)
		}
		*value = want
	}
	for i := range 20_000 {
		// Its start lies at the same address, and later names reuse the memory of those that were collected.
		name := fmt.Sprint("user-", i)
		for place := range len(Key{}) {
			var key Key
			key[place] = name
			check(key)
			key[place] = name[:len("user")]
			check(key)
		}
		if i%1000 == 0 {
			runtime.GC()
		}
	}
}

// go test -run='^$' -bench=Cache ./internal/recent
func BenchmarkCache(b *testing.B) {
	var keys []Key
	inMap := map[Key]int{}
	for i, resource := range []string{"leases", "pods", "configmaps", "events", "endpointslices", "deployments"} {
		keys = append(keys, Key{"system:serviceaccount:kube-system:coredns", "discovery.k8s.io", resource, "list"})
		inMap[keys[i]] = i
	}
	b.Run("cache", func(b *testing.B) {
		var cache Cache[int]
		for i := 0; b.Loop(); i++ {
			*cache.Of(&keys[i%len(keys)])++
		}
	})
	b.Run("map", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			inMap[keys[i%len(keys)]]++
		}
	})
}
