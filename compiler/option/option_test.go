package option

import (
	"strings"
	"testing"
)

func TestVariantsHaveDistinctSets(t *testing.T) {
	nameBySet := map[Set]string{}
	for _, v := range Variants() {
		if other, ok := nameBySet[v.Set]; ok {
			t.Errorf("variants %s and %s have the same options", v.Name, other)
		}
		nameBySet[v.Set] = v.Name
	}
}

func TestAssignParsesValuesAndListsValidNames(t *testing.T) {
	s := Default()
	if err := s.Assign(" Skip-Branches = 32"); err != nil || s.SkipBranches != SkipCounted || s.SkipThreshold != 32 {
		t.Errorf("got options %+v and error %v, expected SkipCounted with threshold 32", s, err)
	}
	for text, expected := range map[string]string{"wqm=x": "once, precise", "x=on": "mask-opt", "flatten": "PASS=VALUE", "flatten=3": "off, on"} {
		if err := s.Assign(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected an error that contains %q", text, err, expected)
		}
	}
}
