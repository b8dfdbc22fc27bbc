package irtext

import "github.com/gpulower/gpulower/internal/ir"

// attrGroups numbers the distinct sets of function attributes.
type attrGroups struct {
	texts  []string
	byText map[string]int
	// byFirst knows a set by its first element, since sets are shared and never change.
	byFirst map[groupIdentity]int
}

type groupIdentity struct {
	first *ir.Attr
	count int
}

// group returns the number of the function attributes, or -1 if there are none.
func (p *printer) group(attrs *ir.Attributes) int {
	set, g := attrs.Function(), &p.groups
	if len(set) == 0 {
		return -1
	}
	identity := groupIdentity{&set[0], len(set)}
	if number, known := g.byFirst[identity]; known {
		return number
	}
	if g.byText == nil {
		g.byText, g.byFirst = map[string]int{}, map[groupIdentity]int{}
	}
	start := len(p.out)
	for i := range set {
		p.printAttr(&set[i], true)
		p.putByte(' ')
	}
	text := string(p.out[start:])
	p.out = p.out[:start]
	number, known := g.byText[text]
	if !known {
		number = len(g.texts)
		g.byText[text], g.texts = number, append(g.texts, text)
	}
	g.byFirst[identity] = number
	return number
}

func (p *printer) printGroupUse(attrs *ir.Attributes) {
	if number := p.group(attrs); number >= 0 {
		p.put(" #")
		p.putInt(number)
	}
}

func (p *printer) printGroups() {
	for i, text := range p.groups.texts {
		p.startSection(i)
		p.put("attributes #")
		p.putInt(i)
		p.put(" = { " + text + "}\n")
	}
}

func (p *printer) printAttr(attr *ir.Attr, inGroup bool) {
	if attr.Quoted {
		if p.putQuoted("", attr.Key); attr.Value != "" {
			p.putQuoted("=", attr.Value)
		}
		return
	}
	p.put(attr.Key)
	switch {
	case attr.Type != nil:
		p.putByte('(')
		p.putType(attr.Type)
		p.putByte(')')
	case attr.Value == "":
	case inGroup && (attr.Key == "align" || attr.Key == "alignstack"):
		p.putByte('=')
		p.put(attr.Value)
	case attr.Key == "align":
		p.putByte(' ')
		p.put(attr.Value)
	default:
		p.putByte('(')
		p.put(attr.Value)
		p.putByte(')')
	}
}

// printResultAttrs prints the calling convention too, and a space after each word.
func (p *printer) printResultAttrs(attrs *ir.Attributes) {
	if attrs == nil {
		return
	}
	p.putWord(attrs.CallingConv)
	for i := range attrs.Ret {
		p.printAttr(&attrs.Ret[i], false)
		p.putByte(' ')
	}
}

// printParamAttrs prints a space before each attribute.
func (p *printer) printParamAttrs(set ir.AttrSet) {
	for i := range set {
		p.putByte(' ')
		p.printAttr(&set[i], false)
	}
}

func (p *printer) printAttrComment(set ir.AttrSet) {
	lead := "; Function Attrs: "
	for i := range set {
		if !set[i].Quoted {
			p.put(lead)
			p.printAttr(&set[i], false)
			lead = " "
		}
	}
	if lead == " " {
		p.putByte('\n')
	}
}
