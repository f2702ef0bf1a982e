package track

import (
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
)

func TestWebhookFormatIsDetectedFromHost(t *testing.T) {
	for address, expected := range map[string]string{
		"https://discord.com/api/webhooks/1/x":       config.WebhookDiscord,
		"https://discord.com/api/webhooks/1/x/slack": config.WebhookJSON,
		"https://team.webhook.office.com/x":          config.WebhookTeams,
		"https://hooks.slack.com/services/x":         config.WebhookSlack,
		"https://example.com/discord.com":            config.WebhookJSON,
	} {
		if got := detectWebhookFormat(address); got != expected {
			t.Errorf("%s: got %s, expected %s", address, got, expected)
		}
	}
}

func TestLongSummaryFitsDiscordMessage(t *testing.T) {
	const link = "https://example.com/compare"
	a := bench.Alert{Summary: strings.Repeat(strings.Repeat("*", 500)+"\n", 20)}
	if content, _ := buildWebhookPayload(config.WebhookDiscord, a, link)["content"].(string); len(content) > 2000 || !strings.HasSuffix(content, link) {
		t.Errorf("got %d bytes, expected at most 2000 that end with the link: %s", len(content), content)
	}
}
