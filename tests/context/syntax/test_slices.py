"""Scope and related code. In a sketch, `>` marks the related lines, and `.` those that are not."""

from textwrap import dedent

import pytest

from tests.changes import changed, context_of, sketched

C = """
    . static int area(struct box *box, int pad) {
    >     int width = box->width;
    .     int noise = 7;
    .     int size = 0;
    >     if (width > 0) {
    -         size = width + pad;
    +         size = width * pad;
    .         trace(noise);
    .     }
    .     noise++;
    >     return size;
    . }
    . int other(void) { int size = 1; return size; }
"""
CPP = """
    . class Box {
    .  public:
    .   int area(int pad) {
    >     int size = 0;
    .     int noise = 7;
    >     for (auto& side : sides) {
    -       size += side;
    +       size += side + pad;
    .       trace(noise);
    .     }
    >     return size;
    .   }
    . };
"""
PYTHON = """
    . class Box:
    .     def area(self, pad):
    >         width = self.width
    .         self.noise = pad
    .         size = 0
    >         if width > 0:
    -             size = width + pad
    +             size = width * pad
    .         else:
    .             print(size)
    >         doubled = size * 2
    .         self.trace(pad)
    >         return doubled
"""
JAVA = """
    . class Box {
    .     int area(int pad) {
    >         List<Integer> sides = new ArrayList<>();
    .         int noise = 7;
    >         sides.add(pad);
    .         int size = 0;
    >         for (int side : sides)
    -             size = side;
    +             size = side * 2;
    .         System.out.println(noise);
    >         return size;
    .     }
    . }
"""
GO = """
    . package box
    . func (b *Box) area(pad int) (int, error) {
    >     width, err := b.width()
    .     if err != nil {
    .         return 0, err
    .     }
    .     fmt.Println("start")
    -     size := width + pad
    +     size := width * pad
    .     noise := pad
    .     switch {
    >     case size > 9:
    >         fmt.Println("large")
    .     }
    .     return noise, nil
    . }
"""
RUST = """
    . impl Box {
    .     fn area(&self, pad: u32) -> u32 {
    >         let width = self.width;
    .         let noise = 7;
    .         let mut size = 0;
    >         if let Some(inner) = width {
    -             size = inner + pad;
    +             size = inner * pad;
    .         }
    .         trace(Some(noise));
    >         size
    .     }
    . }
"""
SCRIPT = """
    . class Box {
    .   area(pad) {
    >     const { width } = this.sides;
    .     const noise = 7;
    .     console.log(noise);
    >     if (width > 0) {
    -       this.size = width + pad;
    +       this.size = width * pad;
    .     }
    .     this.noise = noise;
    >     return this.size;
    .   }
    . }
"""
TSX = """
    . export const area = (props: Props) => {
    >   const width = props.width;
    .   const noise = useNoise();
    -   const size = width + 1;
    +   const size = width * 2;
    >   return <div>{size}</div>;
    . };
"""
C_SHARP = """
    . public class Box
    . {
    .     public int area(int pad)
    .     {
    >         var width = Measure();
    .         var noise = 7;
    >         if (TryScale(width, out var scale))
    .         {
    -             size = scale + pad;
    +             size = scale * pad;
    .         }
    .         Console.WriteLine(noise);
    >         return size;
    .     }
    . }
"""
RUBY = """
    . class Box
    .   def area(pad)
    >     sides = []
    .     noise = 7
    >     sides << pad
    >     sides.each do |side|
    -       @size = side + 1
    +       @size = side * 2
    .     end
    .     puts noise
    >     @size
    .   end
    . end
"""
PHP = """
    . <?php
    . class Box {
    .     public function area($pad) {
    >         $sides = $this->sides();
    .         $noise = 7;
    >         foreach ($sides as $side) {
    -             $size = $side + $pad;
    +             $size = $side * $pad;
    .         }
    .         echo $noise;
    >         return $size;
    .     }
    . }
"""
KOTLIN = """
    . class Box {
    .     fun area(pad: Int): Int {
    >         val width = measure()
    .         val noise = 7
    .         var size = 0
    >         if (width > 0) {
    -             size = width + pad
    +             size = width * pad
    .         }
    .         println(noise)
    >         return size
    .     }
    . }
"""


def check(path, sketch):
    file = context_of(sketched(path, sketch)).files[0]
    old = [line for line in dedent(sketch).strip("\n").split("\n") if line[0] != "+"]
    expected = [(number, line[2:]) for number, line in enumerate(old, 1) if line[0] == ">"]
    assert [(line.number, line.text) for line in file.related] == expected
    return file


@pytest.mark.parametrize(
    ("path", "sketch"),
    {
        "a.c": C,
        "a.cpp": CPP,
        "a.h": CPP,
        "a.py": PYTHON,
        "A.java": JAVA,
        "a.go": GO,
        "a.rs": RUST,
        "a.js": SCRIPT,
        "a.ts": SCRIPT,
        "a.tsx": TSX,
        "A.cs": C_SHARP,
        "a.rb": RUBY,
        "a.php": PHP,
        "A.kt": KOTLIN,
    }.items(),
    ids=lambda value: value if len(value) < 9 else "",
)
def test_each_language_has_scope_heading_and_slice(path, sketch):
    file = check(path, sketch)
    assert file.scopes == (("area",) if sketch in (C, TSX) else ("Box", "area"))
    assert file.hunks[0].heading == next(
        line.strip()[2:].strip() for line in sketch.split("\n") if "area" in line
    )


@pytest.mark.parametrize(
    "sketch",
    [
        pytest.param(
            """
            . def f(key):
            +     first = 1
            +     second = 2
            >     table = load()
            .     other = load(key)
            +     table[key] = first
            >     return table
            """,
            id="an insertion is tied to lines by their old numbers",
        ),
        pytest.param(
            """
            . def f(a):
            .     x = 1
            >     x = 2
            -     y = x
            +     y = x + 1
            .     y = 3
            .     return y
            """,
            id="a value that is replaced reaches no further",
        ),
        pytest.param(
            """
            . def f(items):
            >     last = None
            >     for item in items:
            -         show(last)
            +         show(last, 1)
            >         last = item
            .     last = 0
            """,
            id="a loop carries a later write round",
        ),
        pytest.param(
            """
            . def f(a):
            -     if a > 1:
            +     if a > 2:
            >         one()
            .     else:
            >         two()
            .     three(a)
            """,
            id="a changed condition governs both paths, and a parameter links nothing",
        ),
        pytest.param(
            """
            . def f(box, flag):
            >     if box is None:
            .         return
            .     if flag:
            .         return
            -     show(box.width)
            +     show(box.height)
            """,
            id="an early exit is tied to what it protects",
        ),
        pytest.param(
            """
            . def f(a):
            >     x = a
            .     y = call(
            .         x,
            -         1,
            +         2,
            .     )
            >     return y
            """,
            id="the rest of a changed statement is not related code",
        ),
    ],
)
def test_dependence(sketch):
    check("a.py", sketch)


def test_a_handler_without_a_name_is_a_function_too():
    sketch = """
        . app.get("/", (request) => {
        >   const id = request.id;
        .   const noise = 1;
        -   send(id);
        +   send(id, 200);
        . });
    """
    assert check("a.js", sketch).scopes == ()


def test_only_the_nearest_ten_are_kept():
    steps = "".join(f"    v{n + 1} = v{n}\n" for n in range(40))
    before = f"def f(v0):\n{steps}"
    file = context_of(changed("a.py", before, before.replace("= v20\n", "= v20 + 1\n"))).files[0]
    assert [line.number for line in file.related] == [*range(17, 22), *range(23, 28)]


def test_a_decorator_belongs_to_its_function():
    sketch = """
        . class A:
        -     @cached(1)
        +     @cached(2)
        .     def f(self):
        .         pass
    """
    assert check("a.py", sketch).scopes == ("A", "f")


@pytest.mark.parametrize("path", ["a.py", "a.c", "a.rs", "a.unknown"])
def test_what_does_not_parse_keeps_its_hunks(path):
    change = changed(path, "}}} def (((\n one\n", "}}} def (((\n two\n")
    file = context_of(change).files[0]
    assert (file.path, file.hunks[0].lines, file.scopes) == (path, change.hunks[0].lines, ())


def test_each_changed_line_names_its_definition():
    sketch = """
        . class A:
        .     def f(self):
        -         one()
        +         two()
        +     def g(self): pass
        + x = 1
    """
    [hunk] = context_of(sketched("a.py", sketch)).files[0].hunks
    assert hunk.within == ("", "", "A.f", "A.f", "A.g", "")


def test_a_brace_that_opens_in_two_builds():
    sketch = """
        . int f(int a)
        . {
        >     int b = a;
        . #ifdef FAST
        >     if (b > 1) {
        . #else
        .     if (b > 2) {
        . #endif
        -         g(1);
        +         g(2);
        .     }
        . }
    """
    assert check("a.c", sketch).scopes == ("f",)
