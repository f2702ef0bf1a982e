package listing

// Block is a run of rows between branches and labels, with the cycles of each side.
type Block struct {
	Label      string             `json:"label"`
	BaseCycles uint64             `json:"baseCycles"`
	HeadCycles uint64             `json:"headCycles"`
	Rows       []Row[Instruction] `json:"rows"`
}

// DiffOptions adjust a diff.
type DiffOptions struct {
	// HideRenaming takes renamed rows as equal.
	HideRenaming bool
	// IgnoreCycles folds equal blocks whatever their cycles, for sides whose cycles do not compare.
	IgnoreCycles bool
	// Context is how many equal rows to keep around a change, or negative for all.
	Context int
}

// Diff is two listings side by side.
type Diff struct {
	Blocks []Block `json:"blocks"`
	// ChangeCounts has the number of rows with each change, renamed ones even when hidden.
	ChangeCounts map[ChangeKind]int `json:"counts"`
}

// DiffAssembly aligns two listings, taking no account of register numbers.
func DiffAssembly(base, head []Instruction, options DiffOptions) Diff {
	rows := alignLines(base, head, hashInstructionShape)
	d := Diff{ChangeCounts: map[ChangeKind]int{}}
	classifyRenaming(rows)
	for i := range rows {
		row := &rows[i]
		if d.ChangeCounts[row.Change]++; row.Change == Renamed && options.HideRenaming {
			row.Change = Unchanged
		}
	}
	keep := markContextRows(rows, options.Context)
	start := 0
	for i := range rows {
		if i+1 == len(rows) || isBranch(rows[i].Base) || isBranch(rows[i].Head) || findRowLabel(rows[i+1]) != "" {
			d.addBlock(newBlock(rows[start:i+1], keep[start:i+1]), options.IgnoreCycles)
			start = i + 1
		}
	}
	return d
}

// addBlock appends a block, or joins it to the last if neither has anything to show.
func (d *Diff) addBlock(b Block, ignoreCycles bool) {
	last := len(d.Blocks) - 1
	if last < 0 || !b.isFullyFolded(ignoreCycles) || !d.Blocks[last].isFullyFolded(ignoreCycles) {
		d.Blocks = append(d.Blocks, b)
		return
	}
	joined := &d.Blocks[last]
	joined.Label = "unchanged blocks"
	joined.BaseCycles += b.BaseCycles
	joined.HeadCycles += b.HeadCycles
	joined.Rows[0].HiddenCount += b.Rows[0].HiddenCount
}

func (b *Block) isFullyFolded(ignoreCycles bool) bool {
	return len(b.Rows) == 1 && b.Rows[0].HiddenCount > 0 && (ignoreCycles || b.BaseCycles == b.HeadCycles)
}

func isBranch(in *Instruction) bool { return in != nil && len(in.BranchTargets) > 0 }

func findRowLabel(row Row[Instruction]) string {
	if row.Head != nil && row.Head.Label != "" {
		return row.Head.Label
	}
	if row.Base != nil {
		return row.Base.Label
	}
	return ""
}

func newBlock(rows []Row[Instruction], keep []bool) Block {
	b := Block{Label: findRowLabel(rows[0]), Rows: foldRows(rows, keep)}
	for _, row := range rows {
		if row.Base != nil {
			b.BaseCycles += row.Base.Cycles
		}
		if row.Head != nil {
			b.HeadCycles += row.Head.Cycles
		}
	}
	return b
}
