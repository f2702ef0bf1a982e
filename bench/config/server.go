package config

import (
	"net"
	"strings"
)

// DefaultAddr is where serve listens unless told otherwise.
const DefaultAddr = "127.0.0.1:8080"

// Server configures the dashboard.
type Server struct {
	Addr string `toml:"addr"`
	// Public lets anyone read without the token.
	Public bool `toml:"public"`
	// Hosts are the names under which a reverse proxy forwards to a loopback address.
	Hosts []string `toml:"hosts"`
	// PathPrefix is the path under which a reverse proxy mounts the dashboard, such as /bench.
	PathPrefix string `toml:"path-prefix"`
	// CommitURL links a commit to its forge, with {id} standing for the hash.
	CommitURL    string `toml:"commit-url"`
	MaxUploadMiB int64  `toml:"max-upload-mib"`
}

func (c *Config) checkServer() error {
	s := &c.Server
	if _, _, err := net.SplitHostPort(s.Addr); err != nil {
		return c.Errorf("server.addr", "%q is not of the form HOST:PORT", s.Addr)
	}
	if s.CommitURL != "" && (!IsHTTPURL(s.CommitURL) || !strings.Contains(s.CommitURL, "{id}")) {
		return c.Errorf("server.commit-url", "commit-url %q must be an http or https URL that contains {id}", s.CommitURL)
	}
	if strings.ContainsAny(s.PathPrefix, ":?#") {
		return c.Errorf("server.path-prefix", "path-prefix %q must be a path such as /bench", s.PathPrefix)
	}
	if s.MaxUploadMiB < 1 || s.MaxUploadMiB > 2048 {
		return c.Errorf("server.max-upload-mib", "max-upload-mib must be from 1 to 2048, not %d", s.MaxUploadMiB)
	}
	return nil
}
