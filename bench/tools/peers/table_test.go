package main

import (
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
)

func TestTableCoversSharedShadersOnly(t *testing.T) {
	var set bench.Set
	add := func(toolchain, shader, stage string, status bench.Status, bytes, loops, time float64) {
		r := bench.Result{Values: map[string]float64{bench.CodeBytes: bytes, bench.Loops: loops, bench.CompileNS: time}}
		r.Toolchain, r.Shader, r.Stage, r.Status = toolchain, shader, stage, status
		set.Add(r)
	}
	add("ours", "a", "compute", bench.OK, 100, 0, 1)
	add("peer", "a", "compute", bench.OK, 50, 0, 2)
	add("ours", "b", "fragment", bench.OK, 100, 1, 1)
	add("peer", "b", "fragment", bench.Static, 800, 0, 18)
	add("ours", "c", "vertex", bench.OK, 1, 0, 1)
	add("peer", "c", "vertex", bench.OK, 999, 0, 999)
	add("ours", "d", "compute", bench.Wrong, 1, 0, 1)
	add("peer", "d", "compute", bench.OK, 999, 0, 999)
	var text strings.Builder
	if err := writeTable(&text, compareWithReferenceCompiler(referenceCompilers[0], set.FindTable(bench.Config{Toolchain: "ours"}), set.FindTable(bench.Config{Toolchain: "peer"})), 1); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(text.String()), " ")
	for _, expected := range []string{
		"time, geomean | 2 | 6.0 times as fast | 7.0 times as fast | 10.0 times as fast | MISSED",
		"time, total | 2 | 10.0 times as fast",
		"bytes, geomean | 2 | 0.500 | 1.000 | 0.900 | aim reached",
		"bytes, loop-free | 1 | 2.000 | 1.000 | 0.900 | MISSED",
		"code bytes, geomean 2.000 a",
	} {
		if !strings.Contains(got, expected) {
			t.Errorf("no %q in\n%s", expected, &text)
		}
	}
}
