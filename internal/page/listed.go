package page

// SnapshotOf makes a snapshot of elements that come from no tab, such as the options of a list.
func SnapshotOf(elements []*Element) *Snapshot {
	snapshot := &Snapshot{Elements: elements}
	for i, e := range elements {
		e.Index, e.ofSnapshot = i, snapshot
	}
	return snapshot
}
