package texture

import (
	"maps"
	"reflect"
	"testing"
)

func TestProceduralImageStoresOnlyWrittenTexels(t *testing.T) {
	img := NewProceduralImage(MustParseFormat("R8_UINT"), Dim2D, 16384, 16384, 1, 2, []byte{1, 2, 3, 4}, 7)
	counts := map[uint32]int{}
	for x := range int32(400) {
		counts[img.Fetch([3]int32{x, 9000}, 0)[0]]++
	}
	if len(counts) != 4 || counts[1] < 70 || counts[4] < 70 {
		t.Errorf("the texels are not spread over the palette: %v", counts)
	}
	written, neighbor := [3]int32{5, 2}, [3]int32{6, 2}
	neighborTexel := img.Fetch(neighbor, 0)
	img.Store(written, 0, Texel{9})
	img.Store(neighbor, 0, neighborTexel)
	img.Store([3]int32{16384, 0}, 0, Texel{9})
	if img.Fetch(written, 0)[0] != 9 || img.Fetch(neighbor, 0) != neighborTexel || img.Fetch(written, 1)[0] == 9 {
		t.Errorf("after the store, the texels are %v and %v", img.Fetch(written, 0), img.Fetch(neighbor, 0))
	}
	if modified := maps.Collect(img.ProceduralTexels.IterateModifiedTexels()); !reflect.DeepEqual(modified, map[int][]byte{2*16384 + 5: {9}}) {
		t.Errorf("the modified texels are %v", modified)
	}
}
