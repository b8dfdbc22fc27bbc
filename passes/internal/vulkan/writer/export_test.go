package writer

// Shapes gives the shape of each intrinsic in the table.
func Shapes() map[string]string {
	shapes := map[string]string{}
	for name, row := range intrinsicsByName() {
		shapes[name] = row.shape
	}
	return shapes
}
