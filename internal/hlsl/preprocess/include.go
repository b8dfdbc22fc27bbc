package preprocess

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// knownFile is a file that has been opened, however often it is included.
type knownFile struct {
	name, text string
	// tape may be nil.
	tape   *token.Tape
	isOnce bool
	// guard is the macro of an #ifndef that spans the whole file. While that is defined, the file need not be read.
	guard *token.Name
}

// openFile is a file that is being read.
type openFile struct {
	*token.Scanner
	*knownFile
	places     *source.File
	conditions []condition
	// mayBeGuard is the macro of an #ifndef that starts the file, until something turns up outside it.
	mayBeGuard *token.Name
	hasContent bool
}

func (p *Preprocessor) file() *openFile { return p.files[len(p.files)-1] }

// noteContent is called for each token and directive that an include guard would have to cover.
func (f *openFile) noteContent() {
	if len(f.conditions) == 0 {
		f.mayBeGuard, f.hasContent = nil, true
	}
}

// plainText takes away what editors differ in.
func plainText(text string) string {
	return strings.TrimPrefix(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\uFEFF")
}

// remember takes the tape of the text, or nil.
func (p *Preprocessor) remember(name, text string, tape *token.Tape) *knownFile {
	f := &knownFile{name: name, tape: tape}
	if tape != nil {
		f.text = tape.Text
	} else {
		f.text = plainText(text)
	}
	p.known[CleanPath(name)] = f
	return f
}

// CleanPath spells a path as Config.Open gets it.
func CleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func (p *Preprocessor) enter(f *knownFile, includedAt source.Pos) {
	p.Meter.CheckNesting(len(p.files), includedAt.ForIR())
	p.Meter.Expand(1 + len(f.text)/64)
	p.bytesRead += len(f.text)
	p.Meter.CheckInput(p.bytesRead)
	if strings.HasPrefix(f.text, "\xFF\xFE") || strings.HasPrefix(f.text, "\xFE\xFF") {
		p.Log.Fatalf(includedAt, "%s is UTF-16; save it as UTF-8", cmp.Or(f.name, "the source"))
	}
	places := p.Log.AddFile(f.name, f.text, includedAt)
	p.files = append(p.files, &openFile{Scanner: token.NewScanner(p.Names, f.text, places.Base), knownFile: f, places: places})
	if f.tape != nil {
		p.file().Play(f.tape)
	}
}

// leave ends a file, and reports whether reading goes on in another.
func (p *Preprocessor) leave() bool {
	f := p.file()
	if f.OpenComment != 0 {
		p.Log.Fatalf(f.OpenComment, "this comment has no */")
	}
	if len(f.conditions) > 0 {
		p.Log.Fatalf(f.conditions[len(f.conditions)-1].pos, "this condition has no #endif")
	}
	f.guard = f.mayBeGuard
	if len(p.files) == 1 {
		return false
	}
	p.files = p.files[:len(p.files)-1]
	return true
}

func (p *Preprocessor) include(pos source.Pos) {
	quoted := p.file().FileName()
	rest := p.line()
	if quoted == "" {
		quoted = spell(p.expandAll(rest))
	}
	if !isFileName(quoted) {
		p.Log.Errorf(pos, `#include takes "name" or <name>`)
		return
	}
	f := p.find(quoted, pos)
	switch {
	case f == nil:
		p.Log.Fatalf(pos, "cannot find the file %s; it is not in %s", quoted, strings.Join(p.folders(quoted), ", "))
	case f.isOnce, f.guard != nil && p.macros.Get(f.guard) != nil:
	default:
		p.enter(f, pos)
	}
}

func isFileName(quoted string) bool {
	if len(quoted) < 3 {
		return false
	}
	ends := quoted[:1] + quoted[len(quoted)-1:]
	return ends == `""` || ends == "<>"
}

// folders lists where a file may be. As in DXC, those of all including files count, the innermost first.
func (p *Preprocessor) folders(quoted string) (list []string) {
	add := func(folder string) {
		if !slices.Contains(list, folder) {
			list = append(list, folder)
		}
	}
	for _, f := range slices.Backward(p.files) {
		if quoted[0] == '"' {
			add(path.Dir(CleanPath(f.name)))
		}
	}
	for _, folder := range p.IncludeDirs {
		add(CleanPath(folder))
	}
	add(path.Dir(CleanPath(p.files[0].name)))
	return list
}

// find returns nil for a file that is nowhere.
func (p *Preprocessor) find(quoted string, pos source.Pos) *knownFile {
	name := CleanPath(quoted[1 : len(quoted)-1])
	hasDrive := strings.Index(name, ":/") == 1
	if path.IsAbs(name) || hasDrive {
		return p.open(name, pos)
	}
	for _, folder := range p.folders(quoted) {
		f := p.open(path.Join(folder, name), pos)
		if f != nil {
			return f
		}
	}
	return nil
}

func (p *Preprocessor) open(name string, pos source.Pos) *knownFile {
	f, wasTried := p.known[name]
	if wasTried {
		return f
	}
	// Asking the caller costs far more than a token does.
	p.Meter.Expand(100)
	p.Meter.Poll()
	text, err := p.Open(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.known[name] = nil
		return nil
	case err != nil:
		p.Log.Fatalf(pos, "cannot read %s: %v", name, err)
	}
	p.Included = append(p.Included, name)
	return p.remember(name, text, tapeOf(text))
}
