package gen12

// The hardware's compaction tables. Each has the position of the index in the compact form, the fields of the full form that
// it encodes, lowest bits first, and their values for each index.
var (
	// Execution size, first channel, flag, predicate, mask, saturation and condition.
	controlTable = newCompactionTable(24+5*fieldWidthMultiplier,
		[]bitField{16 + 6*fieldWidthMultiplier, 22 + 2*fieldWidthMultiplier, 24 + 5*fieldWidthMultiplier, 31 + 4*fieldWidthMultiplier, 92 + 4*fieldWidthMultiplier},
		[]uint64{
			0x00004, 0x00003, 0x02000, 0x02004, 0x02003, 0x80004, 0x00024, 0xa0004,
			0x00000, 0x10004, 0x00013, 0x60004, 0x20004, 0x22004, 0x40004, 0x00104,
			0xa0003, 0x00184, 0x02001, 0x00144, 0x001c4, 0x82004, 0x00023, 0x00033,
			0xa2004, 0x80003, 0x22000, 0x10003, 0xa0084, 0x20003, 0x08003, 0x02024,
		})
	// Files, types and the destination stride.
	typeTable = newCompactionTable(30+5*fieldWidthMultiplier,
		[]bitField{35 + 9*fieldWidthMultiplier, 46 + 2*fieldWidthMultiplier, 48 + 3*fieldWidthMultiplier, 66 + 1*fieldWidthMultiplier, 88 + 4*fieldWidthMultiplier, 98 + 1*fieldWidthMultiplier},
		[]uint64{
			0xd6954, 0x06954, 0x02b54, 0x56d54, 0xd4954, 0xd2954, 0x54d54, 0x00800,
			0xd0954, 0x2eccc, 0xb68cc, 0x52d54, 0x96844, 0x50d54, 0x36ccc, 0x16c44,
			0x07154, 0x2cccc, 0x00822, 0x02844, 0x26c2a, 0x0ec22, 0x97044, 0x0694c,
			0x8c8cc, 0x06854, 0x2ec4c, 0x02822, 0x06834, 0x06814, 0x068d4, 0x02954,
		})
	// Subregisters of the destination and both sources.
	subregisterTable = newCompactionTable(35+5*fieldWidthMultiplier,
		[]bitField{51 + 5*fieldWidthMultiplier, 67 + 5*fieldWidthMultiplier, 99 + 5*fieldWidthMultiplier},
		[]uint64{
			0x0000, 0x4000, 0x1000, 0x3000, 0x0080, 0x2000, 0x5000, 0x0008,
			0x0100, 0x6000, 0x7000, 0x0200, 0x0004, 0x0300, 0x0280, 0x0180,
			0x0380, 0x001c, 0x0010, 0x000c, 0x0018, 0x0014, 0x0002, 0x0140,
			0x0040, 0x0084, 0x005c, 0x0042, 0x018c, 0x0020, 0x0060, 0x6300,
		})
	// Modifiers and region of the first source.
	source0Table = newCompactionTable(48+4*fieldWidthMultiplier,
		[]bitField{44 + 2*fieldWidthMultiplier, 64 + 2*fieldWidthMultiplier, 80 + 8*fieldWidthMultiplier},
		[]uint64{
			0x464, 0x000, 0x466, 0x465, 0x002, 0x200, 0x240, 0x340,
			0x224, 0x300, 0x226, 0x344, 0x467, 0x100, 0x001, 0xf10,
		})
	// Region and modifiers of the second source.
	source1Table = newCompactionTable(52+4*fieldWidthMultiplier,
		[]bitField{96 + 2*fieldWidthMultiplier, 112 + 10*fieldWidthMultiplier},
		[]uint64{
			0x119, 0x000, 0x919, 0x800, 0x519, 0x8d0, 0x080, 0x089,
			0x889, 0x0d0, 0x0d1, 0x0c0, 0xd19, 0x400, 0xc00, 0x8d1,
		})
	// As controlTable, with the types and the destination.
	ternaryControlTable = newCompactionTable(24+5*fieldWidthMultiplier,
		[]bitField{16 + 13*fieldWidthMultiplier, 31 + 4*fieldWidthMultiplier, 36 + 7*fieldWidthMultiplier, 48 + 1*fieldWidthMultiplier, 50 + 1*fieldWidthMultiplier, 80 + 3*fieldWidthMultiplier, 88 + 3*fieldWidthMultiplier, 92 + 4*fieldWidthMultiplier},
		[]uint64{
			0x4a540004, 0x4a540003, 0x48540003, 0x4a542003,
			0x48542003, 0x48540013, 0x4a540013, 0x48542013,
			0x4a542013, 0x4a542004, 0x48540004, 0x4a550004,
			0x4a540024, 0x48542004, 0x4a542000, 0x4a550003,
			0x48542033, 0x48542023, 0x4a542033, 0x4a542023,
			0x48540023, 0x48540033, 0x4a540023, 0x4a540033,
			0x48550004, 0x4a552004, 0x4a542024, 0x4a442000,
			0x48540024, 0x4a550024, 0x4a542002, 0x48550003,
		})
	// Files, regions and modifiers of the three sources.
	ternarySourceTable = newCompactionTable(30+5*fieldWidthMultiplier,
		[]bitField{35 + 1*fieldWidthMultiplier, 43 + 5*fieldWidthMultiplier, 64 + 3*fieldWidthMultiplier, 83 + 5*fieldWidthMultiplier, 91 + 1*fieldWidthMultiplier, 96 + 3*fieldWidthMultiplier, 112 + 3*fieldWidthMultiplier},
		[]uint64{
			0x12c300, 0x12c242, 0x16c343, 0x12c343, 0x160143, 0x16c34b, 0x14c343, 0x10c300,
			0x16c300, 0x16cb43, 0x16e343, 0x160100, 0x10c343, 0x12e300, 0x12e343, 0x12c34b,
			0x120143, 0x12c308, 0x120100, 0x16e300, 0x12cb00, 0x14c300, 0x12cb43, 0x16cb4b,
			0x14c34b, 0x16e34b, 0x162143, 0x160943, 0x16c308, 0x16cb00, 0x120943, 0x14cb43,
		})
	// Subregisters of the destination and the three sources.
	ternarySubregisterTable = newCompactionTable(35+5*fieldWidthMultiplier,
		[]bitField{51 + 5*fieldWidthMultiplier, 67 + 5*fieldWidthMultiplier, 99 + 5*fieldWidthMultiplier, 115 + 5*fieldWidthMultiplier},
		[]uint64{
			0x00000, 0x20000, 0x00180, 0xa0000, 0x80380, 0x60000, 0x40000, 0x02000,
			0x01000, 0xc0000, 0x80000, 0xe0000, 0x06000, 0x00080, 0x04000, 0x03000,
			0x05000, 0x07000, 0x00100, 0x00200, 0x00300, 0x00280, 0x00380, 0xc0380,
			0x20100, 0x20180, 0x40180, 0x80300, 0x80280, 0x60080, 0xa0380, 0x40080,
		})
)
