package format

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

// csvField is a column that is not a metric.
type csvField struct {
	name         string
	fieldPointer func(*bench.Result) any // a pointer to the field
}

// The leading fields come before the metrics, and the trailing ones after them. A new attribute of a result
// needs a row here; JSON takes it from the field's tag.
var (
	leadingFields = []csvField{
		{"shader", func(r *bench.Result) any { return &r.Shader }},
		{"stage", func(r *bench.Result) any { return &r.Stage }},
		{"target", func(r *bench.Result) any { return &r.Target }},
		{"variant", func(r *bench.Result) any { return &r.Variant }},
		{"status", func(r *bench.Result) any { return &r.Status }},
		{"reason", func(r *bench.Result) any { return &r.Reason }},
	}
	trailingFields = []csvField{
		{"generated", func(r *bench.Result) any { return &r.HasGeneratedInputs }},
		{"toolchain", func(r *bench.Result) any { return &r.Toolchain }},
		{"toolchain-version", func(r *bench.Result) any { return &r.ToolchainVersion }},
		{"model", func(r *bench.Result) any { return &r.TimingModel }},
		{"source-hash", func(r *bench.Result) any { return &r.SourceHash }},
		{"workload-hash", func(r *bench.Result) any { return &r.WorkloadHash }},
		{"code-hash", func(r *bench.Result) any { return &r.CodeHash }},
		{"input-runs", func(r *bench.Result) any { return &r.InputRuns }},
		{"front-end", func(r *bench.Result) any { return &r.FrontEnd }},
		{"bottleneck", func(r *bench.Result) any { return &r.Bottleneck }},
		{"sampled", func(r *bench.Result) any { return &r.IsSampled }},
	}
	csvFields = slices.Concat(leadingFields, trailingFields)
)

func (f csvField) format(r *bench.Result) string {
	switch v := f.fieldPointer(r).(type) {
	case *string:
		return EscapeCell(*v)
	case *bool:
		return strconv.FormatBool(*v)
	case *bench.Hash:
		if *v == 0 {
			return ""
		}
		return "0x" + v.String() // the prefix keeps a spreadsheet from taking it for a number
	default:
		return EscapeCell(fmt.Sprint(reflect.ValueOf(v).Elem()))
	}
}

func (f csvField) parse(r *bench.Result, cell string) (err error) {
	switch v := f.fieldPointer(r).(type) {
	case *bool:
		if *v, err = strconv.ParseBool(strings.ToLower(cell)); err != nil {
			err = fmt.Errorf("%q is not true or false", cell)
		}
	case encoding.TextUnmarshaler:
		err = v.UnmarshalText([]byte(cell))
	default:
		reflect.ValueOf(v).Elem().SetString(strings.Clone(unescapeCell(cell)))
	}
	return err
}
