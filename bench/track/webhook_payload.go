package track

import (
	"net/url"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// Limits on a message. Discord takes 2,000 characters, which is the least of the services.
const (
	maxSubjectRunes = 150
	maxLineRunes    = 300
	maxMessageBytes = 2000
)

// webhookFormatByDomain selects the payload when the configuration does not.
var webhookFormatByDomain = map[string]string{
	"hooks.slack.com": config.WebhookSlack,
	"discord.com":     config.WebhookDiscord, "discordapp.com": config.WebhookDiscord,
	"webhook.office.com": config.WebhookTeams, "logic.azure.com": config.WebhookTeams, "api.powerplatform.com": config.WebhookTeams,
}

// detectWebhookFormat returns the payload that the service at a valid URL expects.
func detectWebhookFormat(address string) string {
	u, _ := url.Parse(address)
	for domain, name := range webhookFormatByDomain {
		// Discord takes Slack's payload at a URL that ends in /slack.
		if strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+domain) && !strings.HasSuffix(u.Path, "/slack") {
			return name
		}
	}
	return config.WebhookJSON
}

// shortenText sanitizes text, and cuts it to maxRunes.
func shortenText(text string, maxRunes int) string {
	runes := []rune(format.SanitizeText(text))
	if len(runes) > maxRunes {
		runes = append(runes[:maxRunes-1], '…')
	}
	return string(runes)
}

var (
	// linkEscaper keeps users' text from making a mention or a link.
	linkEscaper = strings.NewReplacer("@", "@\u200b", "://", ":\u200b//", "www.", "www\u200b.")
	htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// markupPattern matches Markdown's markup, and words with inner underscores, which are none.
	markupPattern = lazyregexp.New(`[\pL\d]+(_[\pL\d]+)+|[\\*_~|\[\]<` + "`" + `]|^\s*[-+#>]`)
)

func escapeMarkdown(text string) string {
	return markupPattern.ReplaceAllStringFunc(text, func(match string) string {
		if match = strings.TrimSpace(match); len(match) == 1 {
			return `\` + match
		}
		return match
	})
}

type jsonObject = map[string]any

// buildWebhookPayload returns the JSON body that announces an alert. link may be empty.
func buildWebhookPayload(formatName string, a bench.Alert, link string) jsonObject {
	a.Commit.Subject = shortenText(a.Commit.Subject, maxSubjectRunes)
	lines := []string{"Shaders regressed at " + bench.AbbreviateID(a.Commit.ID) + " " + a.Commit.Subject}
	lines = append(lines, strings.Split(a.Summary, "\n")...)
	for i, line := range lines {
		lines[i] = linkEscaper.Replace(shortenText(line, maxLineRunes))
	}
	switch formatName {
	case config.WebhookTeams:
		return buildTeamsPayload(lines, link)
	case config.WebhookDiscord:
		return jsonObject{"content": joinMessage(lines, link, escapeMarkdown), "allowed_mentions": jsonObject{"parse": []string{}}}
	}
	payload := jsonObject{"alert": a}
	if link != "" {
		payload["url"] = link
	}
	if formatName == config.WebhookSlack { // its markup has no escapes
		payload["text"], payload["mrkdwn"] = joinMessage(lines, link, htmlEscaper.Replace), false
	} else {
		payload["text"] = joinMessage(lines, link, func(line string) string { return escapeMarkdown(htmlEscaper.Replace(line)) })
	}
	return payload
}

// joinMessage joins the title, the link, and as many of the other lines as fit in maxMessageBytes.
func joinMessage(lines []string, link string, escape func(string) string) string {
	text := escape(lines[0])
	for _, line := range lines[1:] {
		if line = "\n" + escape(line); len(text)+len(line)+len(link) >= maxMessageBytes {
			break
		}
		text += line
	}
	return strings.TrimSuffix(text+"\n"+link, "\n")
}

// buildTeamsPayload returns a message with an Adaptive Card. Teams renders Markdown in a TextBlock, but not in a TextRun.
func buildTeamsPayload(lines []string, link string) jsonObject {
	const maxLineCount = 16 // a message is limited to 28 KB
	body := []jsonObject{{"type": "TextBlock", "text": "shaderbench", "weight": "bolder"}}
	for _, line := range lines[:min(len(lines), maxLineCount)] {
		body = append(body, jsonObject{"type": "RichTextBlock", "inlines": []jsonObject{{"type": "TextRun", "text": line}}})
	}
	card := jsonObject{"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2", "body": body}
	if link != "" {
		card["actions"] = []jsonObject{{"type": "Action.OpenUrl", "title": "Show the comparison", "url": link}}
	}
	return jsonObject{"type": "message", "attachments": []jsonObject{{"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": nil, "content": card}}}
}
