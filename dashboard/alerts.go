package dashboard

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"mime"
	"net/http"
	"strconv"

	"github.com/gorilla/feeds"
	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store"
)

const alertsPerPage = 25

type alertsPage struct {
	State         bench.AlertState         `json:"state"`
	States        []bench.AlertState       `json:"-"`
	CountsByState map[bench.AlertState]int `json:"counts"`
	Alerts        []bench.Alert            `json:"alerts"`
	Pagination    Pagination               `json:"paging"`
}

func (s *server) loadAlertsPage(q *requestQuery) (_ any, err error) {
	v := &alertsPage{States: bench.AlertStates, State: parseEnum(q, "state", bench.AlertStates...)}
	if v.CountsByState, err = s.Store.CountAlerts(q.ctx); err != nil {
		return nil, err
	}
	filter := store.AlertFilter{State: v.State, Limit: alertsPerPage}
	v.Pagination, filter.Offset, _ = q.parsePagination(v.CountsByState[v.State], alertsPerPage)
	v.Alerts, err = s.Store.ListAlerts(q.ctx, filter)
	return v, err
}

func (s *server) handleAcknowledge(w http.ResponseWriter, r *http.Request) error {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return newHTTPError(http.StatusBadRequest, "%q is not the number of an alert", r.PathValue("id"))
	}
	r.Body = http.MaxBytesReader(w, r.Body, 16*store.MaxNoteBytes)
	note, err := readNote(r)
	if err != nil {
		return newBodyError(err)
	}
	if err := s.Store.AcknowledgeAlert(r.Context(), id, note); err != nil {
		return err
	}
	alert, err := s.Store.LoadAlert(r.Context(), id)
	if err != nil {
		return err
	}
	return redirectOrWriteJSON(w, r, buildURL("/alerts", "state", alert.State), alert)
}

// readNote takes the field note from a form or from JSON, and refuses a body that would be lost.
func readNote(r *http.Request) (string, error) {
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType == "application/json" {
		var body struct{ Note string }
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&body)
		return body.Note, err
	}
	if err := r.ParseForm(); err != nil {
		return "", err
	}
	if r.ContentLength != 0 && !r.PostForm.Has("note") {
		return "", errors.New("the body must be a form or application/json, with the field note")
	}
	return r.Form.Get("note"), nil
}

func (s *server) handleFeed(w http.ResponseWriter, r *http.Request) error {
	list, err := s.Store.ListAlerts(r.Context(), store.AlertFilter{Limit: 2 * alertsPerPage})
	if err != nil {
		return err
	}
	alertsURL := s.buildAbsoluteURL(r, buildURL("/alerts"))
	feed := feeds.Feed{Title: "shaderbench alerts", Link: &feeds.Link{Href: alertsURL}, Author: &feeds.Author{Name: "shaderbench"}, Updated: s.startTime}
	for i, a := range list {
		if i == 0 || a.UpdatedAt.After(feed.Updated) {
			feed.Updated = a.UpdatedAt
		}
		feed.Add(&feeds.Item{
			Id:    fmt.Sprintf("%s#alert-%d", alertsURL, a.ID),
			Title: fmt.Sprintf("[%s] %s %s", a.State, bench.AbbreviateID(a.Commit.ID), a.Commit.Subject),
			Link:  &feeds.Link{Href: s.buildAbsoluteURL(r, buildURL("/compare", "base", a.Base, "head", a.Commit.ID))},
			// Readers take the content as HTML.
			Content: "<pre>" + html.EscapeString(a.Summary) + "</pre><p>" + html.EscapeString(a.Note) + "</p>",
			Created: a.OpenedAt, Updated: a.UpdatedAt,
		})
	}
	atom, err := feed.ToAtom()
	if err != nil {
		return err
	}
	return writeText(w, "application/atom+xml", atom)
}
