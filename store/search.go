package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

// SearchQuery selects a page of the items that contain Text in any letter case.
type SearchQuery struct {
	Text          string
	Offset, Limit int
}

// ShaderSearchResult is a shader with the configs in which it has ever had a result.
type ShaderSearchResult struct {
	bench.Key
	Configs []bench.Config `json:"configs"`
	// IncludedFile is the included file that matched, if the shader's name did not.
	IncludedFile string `json:"include,omitempty"`
}

// SearchShaders returns a page of the shaders that match by name, shortest name first, and then of those that
// have ever included a matching file. It also returns the number of all matches.
func (s *Store) SearchShaders(ctx context.Context, query SearchQuery) (page []ShaderSearchResult, matchCount int, err error) {
	text := strings.ToLower(query.Text)
	found, indices := []ShaderSearchResult{}, map[bench.Key]int{}
	var configs []configRecord
	// Lists of configs are built only for the page, from each config's indices into found.
	var matchesByConfig [][]int
	err = s.runReadTransaction(ctx, func(t *txn) (err error) {
		if configs, err = t.listConfigs(nil); err != nil {
			return err
		}
		for _, c := range configs {
			keys, err := t.loadShaderKeys(c)
			if err != nil {
				return err
			}
			includes, err := t.searchIncludes(c, text)
			if err != nil {
				return err
			}
			var matches []int
			for slot, key := range keys {
				match := ShaderSearchResult{Key: key}
				if !containsFolded(key.Shader, text) {
					if match.IncludedFile = includes[slot]; match.IncludedFile == "" {
						continue
					}
				}
				index, isListed := indices[key]
				if !isListed {
					index, indices[key], found = len(found), len(found), append(found, match)
				}
				matches = append(matches, index)
			}
			matchesByConfig = append(matchesByConfig, matches)
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	slices.SortFunc(found, func(a, b ShaderSearchResult) int {
		if order := cmp.Or(min(len(a.IncludedFile), 1)-min(len(b.IncludedFile), 1), len(a.Shader)-len(b.Shader)); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Shader, b.Shader), strings.Compare(a.Stage, b.Stage))
	})
	page = found[min(max(query.Offset, 0), len(found)):]
	page = page[:min(max(query.Limit, 0), len(page))]
	shown := make([]*ShaderSearchResult, len(found))
	for i := range page {
		shown[indices[page[i].Key]] = &page[i]
	}
	for i, matches := range matchesByConfig {
		for _, index := range matches {
			if shown[index] != nil {
				shown[index].Configs = append(shown[index].Configs, configs[i].Config)
			}
		}
	}
	return page, len(found), nil
}

// containsFolded is also the SQL function contains_folded, since SQLite folds only ASCII letters.
func containsFolded(text, lowerCasePart string) bool {
	return strings.Contains(strings.ToLower(text), lowerCasePart)
}

// searchIncludes returns an included file that matches, by the slot of each shader that has one.
func (t *txn) searchIncludes(c configRecord, text string) (files map[int]string, err error) {
	err = t.queryRow(`SELECT json_group_object(slot, name) FROM included_files CROSS JOIN shader_includes ON file_id = id AND config_id = ?
		WHERE contains_folded(name, ?)`, queryArgs{c.id, text}, jsonScanner{&files})
	return files, err
}

// includeIndex collects the slots of the shaders that include each file.
type includeIndex map[string][]int

// add skips the shader's own file, which its name already matches.
func (index includeIndex) add(slot int, shader string, m *manifest) {
	for _, file := range m.Sources {
		if !strings.Contains(shader, file.Name) {
			index[file.Name] = append(index[file.Name], slot)
		}
	}
}

func (t *txn) saveIncludes(c configRecord, index includeIndex) error {
	if len(index) == 0 {
		return nil
	}
	text := toJSON(index)
	return cmp.Or(t.exec("INSERT OR IGNORE INTO included_files (name) SELECT key FROM json_each(?)", text),
		t.exec(`INSERT OR IGNORE INTO shader_includes SELECT f.id, ?, s.value
			FROM json_each(?) j CROSS JOIN included_files f ON f.name = j.key CROSS JOIN json_each(j.value) s`, c.id, text))
}

// SearchCommits returns a page of the commits whose id starts with the text, or whose subject or author contains it,
// and the number of all matches. Measured commits come first.
func (s *Store) SearchCommits(ctx context.Context, query SearchQuery) (page []bench.Run, matchCount int, err error) {
	err = s.runReadTransaction(ctx, func(t *txn) error {
		keys, err := queryColumn[int64](t, `SELECT commit_key FROM commits LEFT JOIN runs ON run_key = commit_key
			WHERE is_known AND contains_folded(char(10) || id, char(10) || ?1) OR is_known AND contains_folded(subject || char(10) || author, ?1)
			ORDER BY run_key IS NULL, commit_time DESC, commit_key DESC`, strings.ToLower(query.Text))
		if err != nil {
			return err
		}
		runs, err := queryRows(t, "SELECT "+runColumns+"FROM json_each(?) j CROSS JOIN commits c ON c.commit_key = j.value"+runJoins+"WHERE j.value IS NOT NULL LIMIT ? OFFSET ?",
			queryArgs{toJSON(keys), query.Limit, query.Offset}, bindRunFields)
		page, matchCount = stripKeys(runs), len(keys)
		return err
	})
	return page, matchCount, err
}
