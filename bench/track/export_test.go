package track

import (
	"context"

	"github.com/shaderbench/shaderbench/bench"
)

// HashInputs exports hashInputsWithSetup to the external tests, with the present setup.
func (r *CommitMeasurer) HashInputs(ctx context.Context, id string) (bench.Hash, error) {
	return r.hashInputsWithSetup(ctx, id, r.describeSetup(ctx).Setup)
}
