package nnue

import "testing"

func TestAVX2CodeAgreesWhereAVX512WouldRunInstead(t *testing.T) {
	if !hasWideVectors {
		t.Skip("without AVX-512, the test of the vector code covers AVX2")
	}
	hasWideVectors = false
	defer func() { hasWideVectors = true }()
	TestVectorCodeAgreesWithItsPortableVersion(t)
}
