package config

import (
	"regexp"
	"strings"
	"testing"
)

func TestTrackErrorsIncludeLine(t *testing.T) {
	for text, expected := range map[string]string{
		"[track]\nschedule = 'TZ=UTC'":                  "c.toml:2: schedule",
		"[track]\nschedule = '0 0 30 2 *'":              "it never fires",
		"[track]\nbranches = ['--upload-pack=x']":       "c.toml:2: \"--upload-pack=x\" is not the name of a branch",
		"[track]\n\nbuild = [1]":                        "c.toml:3: build must be",
		"[webhook]\nurl = 'ftp://x'":                    "c.toml:2: url must start",
		"[thresholds]\nshader = -1":                     "c.toml:2: threshold -1 must be",
		"[thresholds.metric.Code_Bytes]\ntotal = 1":     `as reports do: "code-bytes"`,
		"[[budget]]\nmatch = '**'":                      "c.toml:1: a budget needs a limit",
		"[[budget]]\nmatch = '['\nmax = { spills = 0 }": "c.toml:2:",
	} {
		if _, err := Parse("c.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", text, err, expected)
		}
	}
}

func TestInitialConfigIsValidWhenUncommented(t *testing.T) {
	text, err := RenderInitialConfig(`odd"branch`, Corpus{Paths: []string{`a\[b\] <c>`}})
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := Parse("c.toml", regexp.MustCompile(`(?m)^#(\S)`).ReplaceAll(text, []byte("$1")))
	if err != nil {
		t.Fatal(err)
	}
	if cfg.Corpus.Paths[0] != `a\[b\] <c>` || *cfg.Thresholds.Shader != 3 || cfg.Budgets[0].Max["registers"] != 64 {
		t.Errorf("%+v", cfg)
	}
	text, err = cfg.MarshalMeasureSections(map[string]any{"measure.targets": []string{"gen12-simd8"}})
	if err != nil {
		t.Fatal(err)
	}
	back, err := Parse("c.toml", text)
	if err != nil || back.Webhook != (Webhook{}) || len(back.Measure.Targets) != 1 || back.Corpus.Paths[0] != cfg.Corpus.Paths[0] {
		t.Errorf("%v in\n%s", err, text)
	}
}
