package config

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"text/template"
)

//go:embed starter.toml.tmpl
var initialConfigTemplate string

// RenderInitialConfig returns a commented configuration for a branch and the paths, exclusions and includes of a corpus.
func RenderInitialConfig(branch string, corpus Corpus) ([]byte, error) {
	// A JSON string, or list of them, is also TOML.
	quote := func(v any) (string, error) {
		text, err := json.Marshal(v)
		return string(text), err
	}
	t, err := template.New("").Funcs(template.FuncMap{"quote": quote}).Parse(initialConfigTemplate)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = t.Execute(&text, map[string]any{"Branch": branch, "Corpus": corpus, "Track": newDefaultTrack()})
	return text.Bytes(), err
}
