package stack

import (
	"regexp"
	"testing"
)

func raisePanic()            { panic("explicit") }
func accessIndexOutOfRange() { _ = []int{}[len(FindPanicSite())] }
func dereferenceNil()        { var pointer *int; *pointer = 1 }
func assignToNilMap()        { var counts map[int]int; counts[0] = 1 } //nolint:staticcheck // The panic is under test.

func recoverPanicSite(function func()) (site string) {
	defer func() {
		_ = recover()
		site = FindPanicSite()
	}()
	function()
	return ""
}

func TestFindPanicSiteNamesPanickingFunction(t *testing.T) {
	for name, function := range map[string]func(){
		"raisePanic": raisePanic, "accessIndexOutOfRange": accessIndexOutOfRange,
		"dereferenceNil": dereferenceNil, "assignToNilMap": assignToNilMap,
	} {
		expected := regexp.MustCompile(`^stack\.` + name + ` \(stack_test\.go:\d+\)$`)
		if site := recoverPanicSite(function); !expected.MatchString(site) {
			t.Errorf("site is %q, expected a match of %s", site, expected)
		}
	}
}

func TestFindPanicSiteWithoutPanic(t *testing.T) {
	if site, expected := recoverPanicSite(func() {}), "an unknown function"; site != expected {
		t.Errorf("site is %q, expected %q", site, expected)
	}
}
