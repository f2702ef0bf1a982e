package format

import (
	"fmt"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// A shard is named by a column in CSV, and by a comment in benchfmt, where a key would split benchstat's tables.
const (
	shardColumn        = "shard"
	shardCommentPrefix = "# shard: "
)

var shardPattern = lazyregexp.New(`^\d+/\d+$`)

// addShard records that the file holds the shard named I/N.
func (b *setBuilder) addShard(text string) error {
	shard, err := bench.ParseShard(text)
	if err != nil {
		return err
	}
	if len(b.shardIndices) > 0 && shard.Count != b.set.Shard.Count {
		return fmt.Errorf("shards %s and %s are not of the same split", b.set.Shard, shard)
	}
	b.set.Shard, b.shardIndices[shard.Index] = shard, true
	return nil
}

// mergeShards accepts concatenated shards only if they are the whole corpus.
func (b *setBuilder) mergeShards() error {
	switch count := len(b.shardIndices); {
	case count < 2:
	case count == b.set.Shard.Count:
		b.set.Shard = bench.Shard{}
	default:
		return fmt.Errorf("the file joins %d of %d shards; give each shard as a file of its own", count, b.set.Shard.Count)
	}
	return nil
}
