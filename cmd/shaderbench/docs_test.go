package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/shaderbench/shaderbench/internal/testenv"
)

var shellBlockPattern = regexp.MustCompile("(?s)```sh\n(.*?)```")

// extractDocCommands writes the shell commands in one section of a page under docs/ to a file, so that a script can run them.
func extractDocCommands(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 3 {
		ts.Fatalf("usage: doc PAGE HEADING FILE")
	}
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", args[0]))
	ts.Check(err)
	_, section, _ := strings.Cut(string(page), "\n## "+args[1]+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	commands := ""
	for _, block := range shellBlockPattern.FindAllStringSubmatch(section, -1) {
		commands += block[1]
	}
	if commands == "" {
		ts.Fatalf("%s has no commands under %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(commands), 0o600))
}

func TestDocumentedGitHubCommandsSucceed(t *testing.T) {
	out, err := exec.Command(testenv.RequireProgram(t, "actionlint"), "../../deploy/github-gate.yml", "../../deploy/github-shards.yml").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
