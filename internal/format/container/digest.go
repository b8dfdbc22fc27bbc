package container

import (
	"bytes"
	"math/bits"
)

const blockSize = 64

// md5State is RFC 1321's buffer. crypto/md5 would not do: the signature needs
// other padding, and the package adds much to the wasm module.
type md5State [4]uint32

var sines = [64]uint32{
	0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
	0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
	0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
	0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
	0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
	0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
	0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
	0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
}

// absorb takes in the whole blocks of data, and returns the rest.
// Each sum ends with the term that waits for the step before.
func (s *md5State) absorb(data []byte) []byte {
	for ; len(data) >= blockSize; data = data[blockSize:] {
		var x [16]uint32
		for i := range x {
			x[i] = le.Uint32(data[4*i:])
		}
		a, b, c, d := s[0], s[1], s[2], s[3]
		for i := 0; i < 16; i += 4 {
			a = b + bits.RotateLeft32(a+x[i&15]+sines[i]+(b&c|^b&d), 7)
			d = a + bits.RotateLeft32(d+x[(i+1)&15]+sines[i+1]+(a&b|^a&c), 12)
			c = d + bits.RotateLeft32(c+x[(i+2)&15]+sines[i+2]+(d&a|^d&b), 17)
			b = c + bits.RotateLeft32(b+x[(i+3)&15]+sines[i+3]+(c&d|^c&a), 22)
		}
		for i := 16; i < 32; i += 4 {
			a = b + bits.RotateLeft32(a+x[(5*i+1)&15]+sines[i]+(b&d|c&^d), 5)
			d = a + bits.RotateLeft32(d+x[(5*i+6)&15]+sines[i+1]+(a&c|b&^c), 9)
			c = d + bits.RotateLeft32(c+x[(5*i+11)&15]+sines[i+2]+(d&b|a&^b), 14)
			b = c + bits.RotateLeft32(b+x[5*i&15]+sines[i+3]+(c&a|d&^a), 20)
		}
		for i := 32; i < 48; i += 4 {
			a = b + bits.RotateLeft32(a+x[(3*i+5)&15]+sines[i]+(b^c^d), 4)
			d = a + bits.RotateLeft32(d+x[(3*i+8)&15]+sines[i+1]+(a^b^c), 11)
			c = d + bits.RotateLeft32(c+x[(3*i+11)&15]+sines[i+2]+(d^a^b), 16)
			b = c + bits.RotateLeft32(b+x[(3*i+14)&15]+sines[i+3]+(c^d^a), 23)
		}
		for i := 48; i < 64; i += 4 {
			a = b + bits.RotateLeft32(a+x[7*i&15]+sines[i]+(c^(b|^d)), 6)
			d = a + bits.RotateLeft32(d+x[(7*i+7)&15]+sines[i+1]+(b^(a|^c)), 10)
			c = d + bits.RotateLeft32(c+x[(7*i+14)&15]+sines[i+2]+(a^(d|^b)), 15)
			b = c + bits.RotateLeft32(b+x[(7*i+5)&15]+sines[i+3]+(d^(c|^a)), 21)
		}
		s[0], s[1], s[2], s[3] = s[0]+a, s[1]+b, s[2]+c, s[3]+d
	}
	return data
}

// digest hashes data, whose last bytes and end mark fill the front of one or
// two final blocks. stamp puts the length into the last of them.
func digest(data []byte, stamp func(last []byte)) (sum [16]byte) {
	const lengthSize = 8
	state := md5State{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}
	tail := make([]byte, 2*blockSize)
	rest := copy(tail, state.absorb(data))
	tail[rest] = 0x80
	if rest < blockSize-lengthSize {
		tail = tail[:blockSize]
	}
	stamp(tail[len(tail)-blockSize:])
	state.absorb(tail)
	for i, word := range state {
		le.PutUint32(sum[4*i:], word)
	}
	return sum
}

// MD5 returns the plain digest, which the HASH part holds.
func MD5(data []byte) [16]byte {
	return digest(data, func(last []byte) { le.PutUint64(last[blockSize-8:], uint64(len(data))*8) })
}

// signature returns the header's digest: MD5 with the length at both ends of the last block.
func signature(data []byte) [16]byte {
	size := uint32(len(data))
	return stampedDigest(data, size<<3, size<<1|1)
}

// debugSignature is the other digest that DXC takes for a valid signature.
func debugSignature(data []byte) [16]byte {
	size := uint32(len(data))
	return stampedDigest(data, size<<4|0xF, size<<2|1<<28)
}

func stampedDigest(data []byte, firstWord, lastWord uint32) [16]byte {
	return digest(data, func(last []byte) {
		copy(last[4:], last)
		le.PutUint32(last, firstWord)
		le.PutUint32(last[blockSize-4:], lastWord)
	})
}

// CheckDigest refuses a container that has changed since it was signed.
func CheckDigest(file []byte) {
	Parse(file)
	stated, signed := [16]byte(file[digestAt:versionAt]), file[versionAt:le.Uint32(file[sizeAt:])]
	if isUnsigned(stated) || stated == signature(signed) || stated == debugSignature(signed) {
		return
	}
	failf(digestAt, "the digest does not match the contents, so the file was damaged or changed after it was signed; compile it again")
}

// isUnsigned knows the digests that promise nothing: sixteen times 0, or 1 to bypass validation, or 2 for a preview model.
func isUnsigned(digest [16]byte) bool {
	const preview = 2
	return digest[0] <= preview && bytes.Count(digest[:], digest[:1]) == len(digest)
}
