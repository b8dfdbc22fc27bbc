package container

// Program is the content of a DXIL, ILDB or STAT part.
type Program struct {
	// Stage is DXIL's shader kind: 0 pixel, 1 vertex, 5 compute, 6 library, and so on.
	Stage                  int
	ModelMajor, ModelMinor int
	DXILMajor, DXILMinor   int
	Bitcode                []byte
	// Offset is where ParseProgram found Bitcode in the file. Part ignores it.
	Offset int
}

const (
	programMagic      = "DXIL"
	programMagicAt    = 8 // the bitcode's offset counts from here
	programHeaderSize = 24
)

// ParseProgram reads the header of a part that holds bitcode.
func ParseProgram(part *Part) Program {
	data := part.Data
	if len(data) < programHeaderSize || string(data[programMagicAt:programMagicAt+4]) != programMagic {
		failf(part.Offset, "the part %q has no program header", part.Name)
	}
	start := programMagicAt + uint64(le.Uint32(data[16:]))
	end := start + uint64(le.Uint32(data[20:]))
	if start < programHeaderSize || end > uint64(len(data)) {
		failf(part.Offset+16, "the bitcode lies outside the part %q", part.Name)
	}
	return Program{
		Stage: int(le.Uint16(data[2:])), ModelMajor: int(data[0] >> 4), ModelMinor: int(data[0] & 15),
		DXILMajor: int(data[13]), DXILMinor: int(data[12]),
		Bitcode: data[start:end:end], Offset: part.Offset + int(start),
	}
}

// Part returns the program as a part of the given name, mostly "DXIL".
func (p Program) Part(name string) Part {
	data := make([]byte, programHeaderSize+padded(len(p.Bitcode)))
	le.PutUint32(data, uint32(p.Stage<<16|p.ModelMajor<<4|p.ModelMinor))
	le.PutUint32(data[4:], uint32(len(data)/4))
	copy(data[programMagicAt:], programMagic)
	le.PutUint32(data[12:], uint32(p.DXILMajor<<8|p.DXILMinor))
	le.PutUint32(data[16:], programHeaderSize-programMagicAt)
	le.PutUint32(data[20:], uint32(len(p.Bitcode)))
	copy(data[programHeaderSize:], p.Bitcode)
	return Part{Name: name, Data: data}
}
