package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func addJobsFlag(cmd *cobra.Command, workerCount *int) {
	cmd.Flags().IntVarP(workerCount, "jobs", "j", 0, "measure `N` files at once (default: one for each core)")
}

func checkWorkerCount(cmd *cobra.Command, workerCount int) error {
	if cmd.Flags().Changed("jobs") && workerCount < 1 {
		return fmt.Errorf("--jobs must be at least 1, not %d", workerCount)
	}
	return nil
}
