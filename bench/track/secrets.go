package track

import (
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// TokenVariable names the environment variable that holds a server's token.
const TokenVariable = "SHADERBENCH_TOKEN"

var (
	secretNamePattern     = lazyregexp.New(`(?i)TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|HOOK|APIKEY|_PWD$|(^|_)(KEYS?|PASS|PAT|AUTH|JWT|COOKIE|DSN)(_|$)`)
	urlCredentialsPattern = lazyregexp.New(`(://)[^/@\s]+@`)
)

const redactionMarker = "***"

func redactCredentials(text string) string {
	return urlCredentialsPattern.ReplaceAllString(text, "${1}"+redactionMarker+"@")
}

// Short values such as "1" or "true" are not redacted throughout a log. The limit is lower for those of pass-env.
const minSecretBytes, minPassEnvValueBytes = 6, 3

// secrets are the values that must not reach a build, a log or a page.
type secrets []string

func newSecrets(cfg *config.Config) secrets {
	s := secrets{resolveWebhookURL(cfg.Webhook)}
	if address, err := url.Parse(cfg.Track.Repository); err == nil {
		password, _ := address.User.Password()
		s = append(s, password)
	}
	var passed secrets
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); gitSettingVariablePattern.MatchString(name) && !strings.Contains(name, "VALUE") {
			continue
		} else if matchesVariableName(cfg.Track.PassEnv, name) {
			passed = append(passed, value)
		} else if secretNamePattern.MatchString(name) {
			s = append(s, value)
		}
	}
	for name, value := range cfg.Track.Env {
		if secretNamePattern.MatchString(name) {
			s = append(s, value)
		}
	}
	s = slices.DeleteFunc(s, func(value string) bool { return len(value) < minSecretBytes })
	for _, value := range passed {
		// A log may show one line of a value, such as a key file.
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= minPassEnvValueBytes {
				s = append(s, line)
			}
		}
	}
	slices.SortFunc(s, func(a, b string) int { return len(b) - len(a) }) // longest first, since one may contain another
	return s
}

func (s secrets) redact(text string) string {
	for _, value := range s {
		text = strings.ReplaceAll(text, value, redactionMarker)
	}
	return redactCredentials(text)
}
