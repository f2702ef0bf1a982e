package store

import "context"

// ListBranchTips maps each named branch to the id of its tip.
func (s *Store) ListBranchTips(ctx context.Context) (map[string]string, error) {
	branches, err := s.ListBranches(ctx)
	tips := map[string]string{}
	for _, b := range branches {
		if b.IsNamed {
			tips[b.Name] = b.Tip
		}
	}
	return tips, err
}
