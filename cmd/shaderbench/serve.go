package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/dashboard"
	"github.com/shaderbench/shaderbench/store"
)

func newServeCommand(g *globalFlags) *cobra.Command {
	var addr string
	var noRunner bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Measure new commits on a schedule, and serve the dashboard",
		Long: "Serve follows the repository that " + config.FileName + " describes, and shows its history.\n" +
			"Without one it measures the built-in corpus once. On an address other than loopback,\n" +
			"requests need the token in $" + track.TokenVariable + ".",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, log := cmd.Context(), newLogger(cmd)
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			var project *track.Project
			if cfg.Path != "" && !noRunner {
				if project, err = track.OpenProject(ctx, cfg); err != nil && !isMissingRepository(cfg, err) {
					return err
				}
			}
			listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(addr, cfg.Server.Addr))
			if err != nil {
				return fmt.Errorf("%w; choose another address with --addr", err)
			}
			defer listener.Close()
			s, err := g.openStore(ctx, cfg, mayCreate)
			if err != nil {
				return err
			}
			defer s.Close()
			runner, err := track.NewRunner(cfg, project, s, log)
			if err != nil {
				return err
			}
			runner.OnRecorded = func(run bench.Run) { log.Info("recorded", "run", formatRun(run)) }
			options := dashboard.Options{Store: s, Runner: runner, Config: cfg, Addr: listener.Addr(), Token: os.Getenv(track.TokenVariable)}
			if project != nil {
				options.Repository = project
			} else if local, err := track.OpenLocalProject(ctx, cfg); err == nil {
				options.Repository = local
			}
			handler, err := dashboard.New(options)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Serving on http://%s\n", listener.Addr())

			group, ctx := errgroup.WithContext(ctx)
			group.Go(func() error { return serveHTTP(ctx, listener, handler, log) })
			group.Go(func() error {
				if project == nil && !noRunner {
					if err := measureSample(ctx, runner, s); err != nil && ctx.Err() == nil {
						log.Error(err.Error())
					}
				}
				return runner.Serve(ctx)
			})
			return group.Wait()
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "", "listen on `HOST:PORT` (default "+config.NewDefault().Server.Addr+")")
	cmd.Flags().BoolVar(&noRunner, "no-runner", false, "measure nothing: only show results and take pushes")
	return cmd
}

// serveHTTP serves until the context ends, then lets the requests in progress finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 10 * time.Minute, WriteTimeout: 15 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	shutdownContext, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if err := server.Shutdown(shutdownContext); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// measureSample gives a server with no repository real results to show, unless it has the user's own.
func measureSample(ctx context.Context, runner *track.Runner, s *store.Store) error {
	sample := bench.Commit{ID: "sample", Subject: "The corpus, as shaderbench " + readBuildVersion() + " compiles it", Time: time.Now()}
	branches, err := s.ListBranches(ctx)
	if err != nil || slices.ContainsFunc(branches, func(b store.Branch) bool { return b.Tip != sample.ID }) {
		return err
	}
	return runner.MeasureInProcess(ctx, sample)
}
