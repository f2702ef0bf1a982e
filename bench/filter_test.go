package bench

import (
	"slices"
	"strings"
	"testing"
)

func TestMatchShader(t *testing.T) {
	for pattern, expected := range map[string]bool{
		".": true, "post": true, "post/": true, "post/blur.comp": true, "post/blur.comp:TAPS=8": true, "*.comp": true, "**/blur.*": true,
		"pos": false, "blur": false, "post/blur.comp:TAPS=9": false, "other/*.comp": false,
	} {
		if actual := MatchShader(pattern, "post/blur.comp:TAPS=8"); actual != expected {
			t.Errorf("MatchShader(%q) = %v, expected %v", pattern, actual, expected)
		}
	}
}

func TestSelectByNameKeepsRequestOrder(t *testing.T) {
	items, getName := []string{"a", "b", "c"}, func(name string) string { return name }
	if selected, err := SelectByName("target", []string{"C", "all"}, items, getName); err != nil || !slices.Equal(selected, []string{"c", "a", "b"}) {
		t.Errorf("selected %v, error %v", selected, err)
	}
	if _, err := SelectByName("target", []string{"d"}, items, getName); err == nil || !strings.Contains(err.Error(), `target "d"`) {
		t.Errorf("error %v does not name the unknown target", err)
	}
}
