package export

// SetRunSize lets a test reach the temporary file with little input.
func (s *Sorter) SetRunSize(size int) { s.runSize = size }
