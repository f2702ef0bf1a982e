package config

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Errorf returns an error about the value at a dotted key, naming the file and
// the line. An array of tables is indexed from 0, as in "corpus.front-end.1.match".
func (c *Config) Errorf(key, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", c.Path, c.findLine(key), fmt.Errorf(format, args...))
}

// findLine returns the line of the key, or else of the longest part of it that is written.
func (c *Config) findLine(key string) int {
	key = strings.ToLower(key) + "."
	var parser unstable.Parser
	parser.Reset(c.sourceText)
	table, line, longest := "", 1, 0
	arrayLengths := map[string]int{}
	for parser.NextExpression() {
		expression := parser.Expression()
		path, keyLine := "", 0
		for parts := expression.Key(); parts.Next(); {
			path += strings.ToLower(string(parts.Node().Data)) + "."
			keyLine = parser.Shape(parts.Node().Raw).Start.Line
		}
		switch expression.Kind {
		case unstable.Table:
			table = path
		case unstable.ArrayTable:
			table = path + strconv.Itoa(arrayLengths[path]) + "."
			arrayLengths[path]++
			path = table
		default:
			path = table + path
		}
		if len(path) > longest && strings.HasPrefix(key, path) {
			line, longest = keyLine, len(path)
		}
	}
	return line
}
