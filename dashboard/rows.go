package dashboard

import (
	"cmp"
	"fmt"
	"html/template"
	"path"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/dashboard/listing"
)

// The rows of listings are written here, since templates take too long over thousands of them.

func formatCount(n uint64) string {
	if n == 0 {
		return ""
	}
	return formatNumber(n)
}

// maxLineBytes is how much of a line a page shows. Generated sources can have lines of any length.
const maxLineBytes = 240

// escapeLine shortens and escapes one line of source or assembly.
func escapeLine(text string) template.HTML {
	if len(text) > maxLineBytes {
		text = strings.ToValidUTF8(text[:maxLineBytes], "") + "…"
	}
	return template.HTML(template.HTMLEscapeString(text))
}

func renderAssemblyRows(v *shaderPage, q *requestQuery) template.HTML {
	var rows strings.Builder
	for i, in := range v.Assembly {
		if in.Label != "" {
			fmt.Fprintf(&rows, `<tr class="label"><td colspan="6">%s:</td></tr>`, template.HTMLEscapeString(in.Label))
		}
		class, lanes, line := "", "", ""
		if v.SelectedLine > 0 && in.Line == v.SelectedLine && in.FileIndex == v.SelectedFileIndex {
			class = "marked"
		} else if v.MaxInstructionCycles > 0 && in.ExecutionCount == 0 {
			class = "unrun"
		}
		if in.ExecutionCount > 0 {
			lanes = strconv.FormatFloat(in.MeanActiveLanes, 'f', 1, 64)
		}
		if page := v.findSourcePage(in.FileIndex, in.Line); page == v.SourcePagination.Page {
			line = fmt.Sprintf(`<a href="#s%d-%d">%[2]d</a>`, in.FileIndex, in.Line)
		} else if page > 0 {
			url := q.BuildURLWith("page", v.Pagination.Page, "source-page", page)
			line = fmt.Sprintf(`<a href="%s#s%d-%d">%[3]d</a>`, template.HTMLEscapeString(url), in.FileIndex, in.Line)
		} else if in.Line > 0 {
			line = strconv.Itoa(in.Line)
		}
		offset := ""
		if in.Offset >= 0 {
			offset = strconv.FormatInt(int64(in.Offset), 16)
		}
		fmt.Fprintf(&rows, `<tr id="i%d" class="%s"><td>%s<td>%s<td class="heat%d">%s<td>%s<td>%s<td class="code">%s`+"\n", v.FirstInstructionIndex+i, class,
			offset, formatCount(in.ExecutionCount), computeHeatLevel(in.Cycles, v.MaxInstructionCycles), formatCount(in.Cycles), lanes, line, linkBranches(in, v.Pagination.Page, q))
	}
	return template.HTML(rows.String())
}

func renderSourceRows(v *shaderPage, q *requestQuery) template.HTML {
	var rows strings.Builder
	for file, source := range v.Sources {
		if len(source.Lines) > 0 {
			fmt.Fprintf(&rows, `<tr class="label"><td colspan="4">%s</td></tr>`, escapeLine(source.Name))
		}
		for _, line := range source.Lines {
			class, count := "", ""
			if line.Number == v.SelectedLine && file == v.SelectedFileIndex {
				class = ` class="marked"`
			}
			if line.InstructionCount > 0 {
				count = fmt.Sprintf(`<a href="%s#i%d">%d</a>`, template.HTMLEscapeString(q.BuildURLWith("file", file, "line", line.Number)), line.FirstInstructionIndex, line.InstructionCount)
			}
			fmt.Fprintf(&rows, `<tr id="s%d-%d"%s><td>%[2]d<td>%[4]s<td class="heat%d">%s<td class="code">%s`+"\n",
				file, line.Number, class, count, computeHeatLevel(line.Cycles, v.MaxLineCycles), formatCount(line.Cycles), escapeLine(line.Text))
		}
	}
	return template.HTML(rows.String())
}

func linkBranches(in listing.Instruction, page int, q *requestQuery) string {
	text, targets := string(escapeLine(in.Text)), in.BranchTargets
	if len(targets) == 0 {
		return text
	}
	return listing.LabelPattern.ReplaceAllStringFunc(text, func(label string) string {
		target, pageURL := targets[0], ""
		if targets = targets[1:]; target/linesPerPage+1 != page {
			pageURL = template.HTMLEscapeString(q.BuildURLWith("page", target/linesPerPage+1))
		}
		return fmt.Sprintf(`<a href="%s#i%d">%s</a>`, pageURL, target, label)
	})
}

var changeSigns = map[listing.ChangeKind][2]string{
	listing.Renamed: {"~", "~"}, listing.Replaced: {"−", "+"}, listing.Removed: {"−", ""}, listing.Added: {"", "+"},
}

// diffView is a diff with the links of its source locations.
type diffView interface {
	Changes() *shaderDiff
	// BuildLineURL returns "" if there is no page to link to.
	BuildLineURL(isBase bool, fileIndex, line int) string
}

// renderLocation formats a source location as "blur.comp:12", with its link.
func renderLocation(v diffView, isBase bool, fileIndex, line int) template.HTML {
	files := v.Changes().HeadFiles
	if isBase {
		files = v.Changes().BaseFiles
	}
	if line <= 0 || fileIndex < 0 || fileIndex >= len(files) {
		return ""
	}
	text := escapeLine(fmt.Sprintf("%s:%d", path.Base(cmp.Or(files[fileIndex], "line")), line))
	if url := v.BuildLineURL(isBase, fileIndex, line); url != "" {
		return template.HTML(fmt.Sprintf(`<a class="location" href="%s">%s</a>`, template.HTMLEscapeString(url), text))
	}
	return `<span class="location">` + text + "</span>"
}

// writeDiffRows writes rows side by side. formatSide returns a side's number column and its text.
func writeDiffRows[T any](list []listing.Row[T], formatSide func(item *T, isBase, isChanged bool) (string, template.HTML)) template.HTML {
	var rows strings.Builder
	for _, row := range list {
		if row.HiddenCount > 0 {
			fmt.Fprintf(&rows, `<tr class="folded"><td colspan="6">⋯ %s unchanged`, formatNumber(row.HiddenCount))
			continue
		}
		fmt.Fprintf(&rows, `<tr class="%s">`, row.Change)
		for side, item := range [...]*T{row.Base, row.Head} {
			if item == nil {
				rows.WriteString(`<td class="none" colspan="3">`)
				continue
			}
			number, text := formatSide(item, side == 0, row.Change != listing.Unchanged)
			fmt.Fprintf(&rows, `<td class="%[1]s">%[2]s<td class="%[1]s sign">%[3]s<td class="%[1]s code">%[4]s`,
				[...]string{"base", "head"}[side], number, changeSigns[row.Change][side], text)
		}
		rows.WriteByte('\n')
	}
	return template.HTML(rows.String())
}

func renderAssemblyDiffRows(v diffView, rows []listing.Row[listing.Instruction]) template.HTML {
	return writeDiffRows(rows, func(in *listing.Instruction, isBase, isChanged bool) (string, template.HTML) {
		text := escapeLine(strings.Join(strings.Fields(in.Text), " "))
		if isChanged {
			text += renderLocation(v, isBase, in.FileIndex, in.Line)
		}
		return formatCount(in.Cycles), text
	})
}

func renderSourceDiffRows(rows []listing.Row[listing.SourceLine]) template.HTML {
	return writeDiffRows(rows, func(line *listing.SourceLine, _, _ bool) (string, template.HTML) {
		return strconv.Itoa(line.Number), escapeLine(line.Text)
	})
}

// formatChangeCounts sums up a diff's rows.
func formatChangeCounts(counts map[listing.ChangeKind]int) string {
	var parts []string
	for _, change := range []listing.ChangeKind{listing.Added, listing.Removed, listing.Replaced, listing.Renamed} {
		if counts[change] > 0 {
			parts = append(parts, formatNumber(counts[change])+" "+string(change))
		}
	}
	if parts == nil {
		return "identical"
	}
	return strings.Join(parts, ", ")
}
