// -T cs_6_0
#include "check.hlsli"
template <typename T> T largest(T a, T b) { return a > b ? a : b; }
template <typename T, int N> T total(vector<T, N> v) {
  T sum = 0;
  for (int i = 0; i < N; i++) sum += v[i];
  return sum;
}
template <typename T> int tag(T) { return 0; }
template <> int tag(uint) { return 1; }
template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <bool, typename T> struct OnlyIf {};
template <typename T> struct OnlyIf<true, T> { using type = T; };
template <typename T> typename OnlyIf<Same<T, int>::value, int>::type pick(T) { return 1; }
template <typename T> typename OnlyIf<!Same<T, int>::value, int>::type pick(T) { return 2; }

template <typename T, int Size = 2> struct Stack {
  T items[Size];
  int count;
  void push(T item) { items[count++] = item; }
  T operator[](int i) { return items[i]; }
  template <typename U> U top() { return (U)items[count - 1]; }
};
struct Complex {
  float re, im;
  Complex operator*(Complex o) { Complex r = { re * o.re - im * o.im, re * o.im + im * o.re }; return r; }
  bool operator==(Complex o) { return re == o.re && im == o.im; }
  float operator()(float t) { return re + t * im; }
};
template float largest<float>(float, float);

MAIN {
  CHECK(largest(In[3], In[2]) == 3 && largest<float>(In[1], 2.5) == 2.5);
  CHECK(total(int3(In[1], 2, 3)) == 6);
  CHECK(tag(1.5f) == 0 && tag(1u) == 1 && pick(In[0]) == 1 && pick(1.f) == 2);
  CHECK(Factorial<5>::value == 120);
  Stack<float> stack = (Stack<float>)0;
  stack.push(1.5);
  stack.push(In[5] / 2.0);
  CHECK(stack[In[0]] == 1.5 && stack.top<int>() == 2);
  Complex i = { 0, In[1] }, minusOne = { -1, 0 };
  CHECK(i * i == minusOne && i(3) == 3);
}
