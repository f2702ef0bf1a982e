package dashboard

import (
	"fmt"
	"path"
	"slices"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/shaderbench/shaderbench/bench"
)

// PressureSample is the instruction with the most live registers in one part of the code.
type PressureSample struct {
	InstructionIndex int `json:"instruction"`
	RegisterCount    int `json:"registers"`
	// Location is the source's "file:line", or empty.
	Location string `json:"location,omitempty"`
	Page     int    `json:"page"`
}

// RegisterPressure gives the live registers along the code.
type RegisterPressure []PressureSample

// sampleRegisterPressure keeps the peak of each part, so that a long shader's maximum is never lost.
func sampleRegisterPressure(counts []bench.LiveRegisterCount, annotated annotatedCode) (samples RegisterPressure) {
	const maxSampleCount = 400
	if len(counts) == 0 {
		return nil
	}
	stride, liveCount := len(annotated.code)/maxSampleCount+1, 0
	for i, in := range annotated.code {
		for ; len(counts) > 0 && int(counts[0].Offset) <= in.Offset; counts = counts[1:] {
			liveCount = counts[0].Count
		}
		if i%stride == 0 {
			samples = append(samples, PressureSample{RegisterCount: -1})
		}
		if last := &samples[len(samples)-1]; liveCount > last.RegisterCount {
			*last = PressureSample{InstructionIndex: i, RegisterCount: liveCount, Page: i/linesPerPage + 1}
		}
	}
	for i := range samples {
		if in := annotated.code[samples[i].InstructionIndex]; in.Line > 0 && in.FileIndex >= 0 && in.FileIndex < len(annotated.sources) {
			samples[i].Location = fmt.Sprintf("%.60s:%d", path.Base(annotated.sources[in.FileIndex].Name), in.Line)
		}
	}
	return samples
}

// FindPeak returns the first sample with the most live registers.
func (p RegisterPressure) FindPeak() PressureSample {
	return slices.MaxFunc(p, func(a, b PressureSample) int { return a.RegisterCount - b.RegisterCount })
}

// BuildChart draws the live registers as a filled step line.
func (p RegisterPressure) BuildChart() chartOption {
	indices, data := make([]int, len(p)), make([]opts.LineData, len(p))
	for i, sample := range p {
		indices[i], data[i].Value = sample.InstructionIndex, sample.RegisterCount
	}
	line := charts.NewLine()
	line.SetGlobalOptions(charts.WithYAxisOpts(opts.YAxis{Type: "value", MinInterval: 1, SplitNumber: 2}))
	line.SetXAxis(indices).AddSeries("live registers", data, charts.WithLineChartOpts(opts.LineChart{Step: "end", ShowSymbol: opts.Bool(false)}))
	line.Validate()
	option := line.JSON()
	option["samples"] = p
	return option
}
