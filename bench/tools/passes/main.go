// Command passes prints what each value of each pass does to size, branches and cycles, as a Markdown table.
//
//	go run ./bench/tools/passes [PATH...]
//
// It exits with 1 if some value beats its default, and with 2 if it cannot tell.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/measure"
)

func main() {
	set, err := measure.Run(context.Background(), config.NewDefault(), measure.Request{Paths: os.Args[1:], Targets: []string{bench.MatchAll}, Variants: []string{bench.MatchAll}})
	var rows []tableRow
	if err == nil {
		rows, err = compareValues(set)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "passes:", err)
		os.Exit(2)
	}
	fmt.Print(formatMarkdown(rows))
	status := 0
	for _, r := range rows {
		if r.isBetterThanDefault() {
			fmt.Fprintf(os.Stderr, "passes: %s=%s beats the default\n", r.pass.Name, r.value)
			status = 1
		}
	}
	os.Exit(status)
}
