package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/shaderbench/shaderbench/bench/format"
)

// removalFlags holds the flags of the commands that delete data.
type removalFlags struct{ isDryRun, isConfirmed bool }

func (f *removalFlags) registerFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&f.isDryRun, "dry-run", "n", false, "list what would be removed, and remove nothing")
	cmd.Flags().BoolVarP(&f.isConfirmed, "yes", "y", false, "do not ask for confirmation")
}

// confirmAndRemoveItems lists items, and calls remove unless this is a dry run or a user at a terminal declines.
func (f *removalFlags) confirmAndRemoveItems(cmd *cobra.Command, items []string, remove func() error) error {
	out := cmd.OutOrStdout()
	if len(items) == 0 {
		fmt.Fprintln(out, "Nothing to remove.")
		return nil
	}
	fmt.Fprintln(out, "To remove:")
	for _, item := range items {
		fmt.Fprintln(out, " ", format.SanitizeText(item))
	}
	if f.isDryRun {
		fmt.Fprintln(out, "Nothing was removed, since this is a dry run.")
		return nil
	}
	if input, isFile := cmd.InOrStdin().(*os.File); !f.isConfirmed && isFile && term.IsTerminal(int(input.Fd())) {
		fmt.Fprint(cmd.ErrOrStderr(), "Remove these? [y/N] ")
		answer, _ := bufio.NewReader(input).ReadString('\n') // the end of the input declines
		if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
			return errors.New("cancelled; nothing was removed")
		}
	}
	if err := remove(); err != nil {
		return err
	}
	fmt.Fprintln(out, "Removed.")
	return nil
}
