package config

import (
	"reflect"
	"strings"
	"testing"
)

const inputHeader = "[[corpus.input]]\nmatch = '*.comp'\n"

func TestInputValuesAreDecoded(t *testing.T) {
	cfg, err := Parse("x.toml", []byte(inputHeader+`values = { "a[1].b" = true, "a[].b" = { min = 1, max = 2.5 }, u.m = [[1, 2], [3, 4]] }`))
	if err != nil {
		t.Fatal(err)
	}
	expected := []InputValue{{"a[].b", []float64{1, 2.5}, true}, {"u.m", []float64{1, 2, 3, 4}, false}, {"a[1].b", []float64{1}, false}}
	if values, err := cfg.Corpus.Inputs[0].DecodeValues(); err != nil || !reflect.DeepEqual(values, expected) {
		t.Errorf("got %v and the error %v, expected %v", values, err, expected)
	}
}

func TestInputErrorsIncludeLineNumber(t *testing.T) {
	for line, expected := range map[string]string{
		`values = { a = "64" }`:                 `a: "64" is not a finite number`,
		`values = { a = [] }`:                   "a: the list is empty",
		`values = { a = { min = 2, max = 1 } }`: "a: min and max must be",
		`dispatch = [0]`:                        "dispatch [0] must be",
		`images.sky = { size = [99999, 1] }`:    "sky: size [99999 1] must be",
	} {
		if _, err := Parse("x.toml", []byte(inputHeader+line)); err == nil || !strings.HasPrefix(err.Error(), "x.toml:3: "+expected) {
			t.Errorf("%s: got the error %v, expected %q", line, err, expected)
		}
	}
}
