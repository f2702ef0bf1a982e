package dashboard

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/dashboard/listing"
)

// maxAnnotationCount is how many error annotations GitHub shows for one step.
const maxAnnotationCount = 10

// The escapes of GitHub Actions' workflow commands.
var (
	commandMessageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandPropertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteGitHubAnnotations writes a workflow command for each regressed shader, which marks the source line that
// fails to compile or whose cost rose most.
func WriteGitHubAnnotations(w io.Writer, report *compare.Report) error {
	shaders, _ := listChangedShaders(report, maxAnnotationCount)
	for _, shader := range shaders {
		if !shader.IsRegression {
			break
		}
		d, err := shader.buildDiff(report)
		if err != nil {
			return err
		}
		file, _, _ := strings.Cut(d.HeadResult.Shader, ":")
		line := d.ErrorLine
		if i := slices.IndexFunc(d.ChangedLines, func(c listing.LineChange) bool { return c.HeadCost > c.BaseCost }); i >= 0 && line == nil {
			line = &d.ChangedLines[i].LocatedLine
		}
		position := ""
		// A source's name is relative to its shader's directory. A binary module's sources are elsewhere, and a
		// script's line numbers count from its shader.
		if extension := path.Ext(file); line != nil && extension != ".spv" && extension != ".amber" {
			file, position = path.Join(path.Dir(file), line.FileName), fmt.Sprint(",line=", line.Number)
		}
		severity := "error"
		if shader.Table.IsAccepted {
			severity = "notice"
		}
		message := fmt.Sprintf("%s on %s: %s", d.HeadResult.Shader, shader.Table.FormatTitle(), shader.Summary)
		if d.Cause != "" {
			message += "; " + d.Cause
		}
		if _, err := fmt.Fprintf(w, "::%s file=%s%s,title=Shader regression::%s\n", severity,
			commandPropertyEscaper.Replace(format.SanitizeText(file)), position, commandMessageEscaper.Replace(format.SanitizeText(message))); err != nil {
			return err
		}
	}
	return nil
}
