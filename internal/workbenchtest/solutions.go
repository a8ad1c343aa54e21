package workbenchtest

func (b *Bench) SolutionNames() (names []string) {
	summaries, err := b.Solutions.List(b.T.Context())
	Must(b.T, err)
	for _, summary := range summaries {
		names = append(names, summary.Name)
	}
	return names
}
