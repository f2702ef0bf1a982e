package compare_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/internal/cputime"
)

// BenchmarkCompareTwoLogs reads, compares and reports two shader-db logs of 50,000 shaders, in different
// orders and with 2% changed.
func BenchmarkCompareTwoLogs(b *testing.B) {
	var logs [2]strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for side := range logs {
		for _, i := range random.Perm(50_000) {
			size := 20 + i%997
			if i%50 == 0 {
				size += side * (i%7 - 3)
			}
			fmt.Fprintf(&logs[side], "shaders/app%d/%d.shader_test - FS SIMD16 shader: %d inst, 1 loops, %d cycles, 0:0 spills:fills, "+
				"7 sends, scheduled with mode top-down, Promoted 2 constants, compacted %d to %d bytes.\n", i/250, i, size, 21*size, 16*size, 12*size)
		}
	}
	start := cputime.ReadProcessTime()
	for b.Loop() {
		base, baseErr := format.Read(strings.NewReader(logs[0].String()), "base", format.Options{})
		head, headErr := format.Read(strings.NewReader(logs[1].String()), "head", format.Options{})
		if baseErr != nil || headErr != nil {
			b.Fatal(baseErr, headErr)
		}
		if err := compare.CompareSets(base, head, compare.Options{DeferChangeLists: true}).Write(io.Discard, compare.Text, compare.DefaultRowLimit); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric((cputime.ReadProcessTime()-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
}
