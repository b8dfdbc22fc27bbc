package ir

import "math"

// FoldInt applies an integer operation to zero-extended operands of at most 64
// bits. ok is false where LLVM leaves the result undefined.
func FoldInt(op Op, width int, x, y uint64) (result uint64, ok bool) {
	switch op {
	case OpUDiv, OpSDiv, OpURem, OpSRem:
		if y == 0 {
			return 0, false
		}
	case OpShl, OpLShr, OpAShr:
		if y >= uint64(width) {
			return 0, false
		}
	}
	switch op {
	case OpAdd:
		result = x + y
	case OpSub:
		result = x - y
	case OpMul:
		result = x * y
	case OpUDiv:
		result = x / y
	case OpURem:
		result = x % y
	case OpSDiv:
		result = uint64(SignExtend(x, width) / SignExtend(y, width))
	case OpSRem:
		result = uint64(SignExtend(x, width) % SignExtend(y, width))
	case OpShl:
		result = x << y
	case OpLShr:
		result = x >> y
	case OpAShr:
		result = uint64(SignExtend(x, width) >> y)
	case OpAnd:
		result = x & y
	case OpOr:
		result = x | y
	case OpXor:
		result = x ^ y
	default:
		return 0, false
	}
	return result & (math.MaxUint64 >> (64 - width)), true
}

// CompareInts applies an icmp predicate to zero-extended operands of at most 64 bits.
func CompareInts(pred Predicate, width int, x, y uint64) bool {
	if pred >= SGT {
		signBit := uint64(1) << (width - 1)
		pred, x, y = pred-SGT+UGT, x^signBit, y^signBit
	}
	switch pred {
	case EQ:
		return x == y
	case NE:
		return x != y
	case UGT:
		return x > y
	case UGE:
		return x >= y
	case ULT:
		return x < y
	}
	return x <= y
}
