package format_test

import (
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

func assertResults(t *testing.T, expectedByText map[string]string) {
	t.Helper()
	for text, expected := range expectedByText {
		if set, err := readString(text); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := formatSet(set); got != expected {
			t.Errorf("%q:\n%sexpected\n%s", text, got, expected)
		}
	}
}

func TestDirectionFollowsNameUnlessDeclared(t *testing.T) {
	for direction, labels := range map[bench.Direction][]string{
		bench.HigherIsBetter: {
			"Max Waves Per Core", "MaxWaves", "Threads", "Thread Count", "Subgroups per SIMD", "VOPD", "Max dispatch width",
			"ops/s", "GB/s", "rays per second", "pixels/clock", "FPS", "GFLOPS", "Throughput (MB/s)", "cache hit rate",
		},
		bench.LowerIsBetter: {"Inverse Throughput", "InvThroughput", "Load/store", "ns/op", "misses/s", "Latency", "Spill cost", "cycles per pixel"},
		bench.Neutral:       {"Dispatch width", "Max polygons", "Subgroup size"},
	} {
		for _, label := range labels {
			if set, err := readString("shader," + label + "\na,1\n"); err != nil || set.ListMetrics()[0].Direction != direction {
				t.Errorf("%s: got %v, %v; expected %s", label, set.ListMetrics(), err, direction)
			}
		}
	}
	options := format.Options{Directions: map[string]bench.Direction{"score": bench.HigherIsBetter}}
	for _, text := range []string{"shader,Score\na,1\n", "Unit score better=lower\nBenchmarkA 1 1 score\n", "a - FS shader: 1 score\n"} {
		if set, err := format.Read(strings.NewReader(text), "in", options); err != nil || set.ListMetrics()[0].Direction != bench.HigherIsBetter {
			t.Errorf("%q: the declared direction was not applied: %v", text, err)
		}
	}
}

func TestIdentifiersAreNotMetrics(t *testing.T) {
	const log = "a - VS shader: 12 Hash, 0x1f DriverHash, beef Source hash, top-down scheduler mode, 22 Instrs\n"
	assertResults(t, map[string]string{
		log + strings.Replace(log, "a", "b", 1):                                "shader-db|a|VS|static instructions=22\nshader-db|b|VS|static instructions=22\n",
		"shader,Build ID,crc32,hash,hash collisions\na,7,1e5,9f3c,2\n":         "csv|a||static hash-collisions=2\n",
		"shader,Pipeline Hash,cycles\na,1234,2\nb,9f3c,3\n":                    "csv|a||static cycles=2\ncsv|b||static cycles=3\n",
		"BenchmarkA 1 77 checksum 5 ns/hash\n":                                 "benchfmt|A||static ns/hash=5\n",
		`{"version":1,"results":[{"shader":"a","values":{"hash":1,"gpr":2}}]}`: "json|a||static gpr=2\n",
	})
}

func TestBenchKeysDistinguishResults(t *testing.T) {
	assertResults(t, map[string]string{
		"goos: linux\ngpu: a\nBenchmarkA 1 10 ns/op\ngpu: b\nBenchmarkA 1 30 ns/op\ngpu:\nBenchmarkA 1 50 ns/op\n": "" +
			"benchfmt goos=linux+gpu=a|A||static ns/op=10\nbenchfmt goos=linux+gpu=b|A||static ns/op=30\nbenchfmt goos=linux|A||static ns/op=50\n",
		"date: monday\nBenchmarkA 1 10 ns/op\ndate: tuesday\nwarning: slow\nBenchmarkA 1 30 ns/op\n": "benchfmt|A||static ns/op=20\n",
	})
}

func TestGoTestLogsDoNotRejectFile(t *testing.T) {
	assertResults(t, map[string]string{
		"Benchmarking 3 shaders on 2 targets\nUnit tests passed\nBenchmarkA\nBenchmarkA-8 \t 5\t 10 ns/op\n" +
			"BenchmarkB-8 \t--- FAIL: BenchmarkB-8\n    b_test.go:9: cause: none\n" +
			"BenchmarkC-8 \t2024/01/02 10:00:00 loading\nseed: 5\n    100\t 30 ns/op\n" +
			"BenchmarkD-8 \t3 workers have started\n    100\t 40 ns/op\n" + strings.Repeat("x", 300<<10) + "\nFAIL\nexit status 1\n": "" +
			"benchfmt|A-8||static ns/op=10\nbenchfmt|C-8||static ns/op=30\nbenchfmt|D-8||static ns/op=40\n",
	})
}

func TestUnambiguousCellsAreParsed(t *testing.T) {
	assertResults(t, map[string]string{
		"shader,cycles,gpr,load\na,\"15,029\",n/a,1.250\n":    "csv|a||static cycles=15029 load=1.25\n",
		"shader,cycles,gpr\na,\"1,234,567.5\",-\nb,N/A,4\n":   "csv|a||static cycles=1.2345675e+06\ncsv|b||static gpr=4\n",
		"shader;cycles;load\na;15.029;1,250\nb;1 000;0,5\n":   "csv|a||static cycles=15029 load=1.25\ncsv|b||static cycles=1000 load=0.5\n",
		"shader\tcycles\tload\na\t15,029\t0.5\n":              "csv|a||static cycles=15029 load=0.5\n",
		"shader;code-bytes;active-lanes\na;15,029;87,125 %\n": "csv|a||static active-lanes=87.125 code-bytes=15029\n",
	})
}

func TestEveryFormatRecordsShard(t *testing.T) {
	for _, name := range []format.OutputFormat{format.CSV, format.JSON, format.Bench, format.Text} {
		var parts []string
		for i, text := range []string{"shader,cycles\na,1\n", "shader,cycles\nb,1\n", ""} {
			set, _ := readString(text)
			if set == nil {
				set = &bench.Set{}
			}
			set.Shard = bench.Shard{Index: i + 1, Count: 3}
			var out strings.Builder
			if err := format.Write(&out, name, set); err != nil {
				t.Fatal(err)
			}
			if parts = append(parts, out.String()); name == format.Text {
				if !strings.Contains(out.String(), "shard "+set.Shard.String()) {
					t.Errorf("the text does not name shard %s:\n%s", set.Shard, &out)
				}
			} else if decoded, err := readString(out.String()); err != nil || decoded.Shard != set.Shard || formatSet(decoded) != formatSet(set) {
				t.Errorf("%s, shard %s: got %+v, %v", name, set.Shard, decoded, err)
			}
		}
		if name != format.CSV && name != format.Bench {
			continue
		}
		if set, err := readString(strings.Join(parts, "")); err != nil || !set.Shard.IsUnsharded() || set.Len() != 2 {
			t.Errorf("%s, all shards concatenated: got %+v, %v", name, set, err)
		}
		if _, err := readString(parts[0] + parts[1]); err == nil || !strings.Contains(err.Error(), "2 of 3 shards") {
			t.Errorf("%s, two shards concatenated: got %v", name, err)
		}
	}
}

func TestOutputHasNoControlCharacters(t *testing.T) {
	const name = "\u202e=a\x1b]0;b\a\u2066\u009b"
	set := &bench.Set{}
	for _, status := range []bench.Status{bench.OK, bench.Failed} {
		set.Add(bench.Result{
			Config: bench.Config{Toolchain: name, Target: name, Variant: name}, Values: map[string]float64{bench.Cycles: 1},
			Row: bench.Row{Key: bench.Key{Shader: name + status.String(), Stage: name}, Reason: name, Status: status},
		})
	}
	for _, formatName := range []format.OutputFormat{format.CSV, format.Text, format.Bench} {
		var out strings.Builder
		if err := format.Write(&out, formatName, set); err != nil || strings.ContainsAny(out.String(), "\u202e\x1b\a\u2066\u009b") || strings.Contains(out.String(), ",=") {
			t.Errorf("%s: %v: %q", formatName, err, out.String())
		}
	}
}
