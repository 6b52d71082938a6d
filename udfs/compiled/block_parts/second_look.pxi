# What the block classifier sees at its second look: the first one's chances around each block.

cdef enum:
    SECOND_FEATURES = 89

# A block whose first chance is above this is an open case, and gets a second look.
cdef float _MIN_OPEN_CHANCE = 0.02


@cython.final
cdef class SecondLook:
    """`features` has a row for each of the `open_cases`, which starts with the first look's."""

    cdef readonly object open_cases, features
    cdef readonly object asides  # how surely each is a credit or the like, at an end of the story
    cdef Outline page
    cdef const float *chance
    cdef Lead lead
    cdef double *masses  # the running sum of likely main text
    cdef double *sizes
    cdef double *votes
    cdef double *role_mass
    cdef double *role_size
    cdef float total, most, best_role
    cdef int purest_box, best_box

    def __cinit__(self, FirstLook seen, chances, const float[::1] types, lexicon):
        cdef Outline page = seen.page
        self.page, self.chance = page, by_block(page, chances)
        self.weigh()
        cdef SharedWords shared = SharedWords()
        cdef Cards cards = Cards()
        cdef StoryPlace story = StoryPlace()
        cdef Asides asides = Asides()
        shared.count(page, self.chance)
        cards.find(page)
        story.find(seen, self.chance, self.most)
        asides.read(page, self.chance, by_slot(lexicon.asides))
        self.open_cases = (chances > _MIN_OPEN_CHANCE).nonzero()[0]
        cdef Rows rows = Rows(len(self.open_cases), FIRST_FEATURES + SECOND_FEATURES)
        cdef Rows at_an_end = Rows(len(self.open_cases), 1)
        cdef int at, heading = 0
        for at in range(page.count):
            heading = at if page.blocks[at].is_heading else heading
            if self.chance[at] > _MIN_OPEN_CHANCE:
                rows.put_all(seen.rows.first + page.blocks[at].row * FIRST_FEATURES, FIRST_FEATURES)
                rows.put_all(&types[0], types.shape[0])
                rows.put(self.chance[heading])
                self.put(rows, at)
                shared.put(rows, at)
                cards.put(rows, at, story.opening)
                story.put(rows, at)
                asides.put(rows, at)
                at_an_end.put(asides.at_an_end(at) if asides.may_be_one(at) else 0)
        self.features, self.asides = rows.whole(), at_an_end.whole().ravel()

    cdef int weigh(self) except -1:
        cdef Outline page = self.page
        cdef Memory memory = page.memory
        cdef double *sure_mass = memory.floats(page.count)
        cdef double *merit = memory.floats(page.box_count)
        cdef int at
        self.masses, self.sizes = memory.floats(page.count + 1), memory.floats(page.count + 1)
        self.role_mass, self.role_size = memory.floats(page.count), memory.floats(page.count)
        for at in range(page.count):
            self.sizes[at] = min(page.blocks[at].size, 1000) + 1
            self.masses[at] = self.chance[at] * self.sizes[at]
            self.role_size[page.blocks[at].role] += self.sizes[at]
            self.role_mass[page.blocks[at].role] += self.masses[at]
            sure_mass[at] = self.masses[at] * self.chance[at]
            self.most = max(self.most, self.chance[at])
        self.votes = page.votes(self.masses)
        accumulate(self.masses, page.count)
        accumulate(self.sizes, page.count)
        self.total = self.masses[page.count] + 1e-9
        self.best_role = self.role_mass[best_of(self.role_mass, page.count)] + 1e-9
        for at in range(page.box_count):
            merit[at] = 2 * page.in_box(self.masses, at) - page.in_box(self.sizes, at)
        self.purest_box = best_of(merit, page.box_count)
        self.best_box = best_of(self.votes, page.box_count)
        self.lead = Lead()
        self.lead.weigh(page, sure_mass)

    cdef void put(self, Rows rows, int at) noexcept:
        cdef Outline page = self.page
        cdef Block *block = &page.blocks[at]
        cdef const float *chance = self.chance
        cdef int rank, box, reach, count = page.count
        rows.put(chance[at])
        rows.put(log((chance[at] + 0.002) / (1.002 - chance[at])))
        rows.put(chance[at] / (self.most + 1e-9))
        for rank in range(3):
            box = block.holders[rank]
            rows.put(page.in_box(self.masses, box) / (page.in_box(self.sizes, box) + 1))
            rows.put(page.in_box(self.masses, box) / self.total)
            rows.put(self.votes[box])
        page.put_place_against(rows, at, self.purest_box)
        page.put_place_against(rows, at, self.best_box)
        self.lead.put(rows, at)
        rows.put(self.role_mass[block.role] / self.role_size[block.role])
        rows.put(self.role_mass[block.role] / self.best_role)
        rows.put(sqrt(fabs(self.masses[at] / self.total)))
        rows.put(sqrt(fabs(1 - self.masses[at + 1] / self.total)))
        rows.put(log_up_to(self.total, 30_000))
        rows.put(chance[at - 1] if at else 0)
        rows.put(chance[at + 1] if at + 1 < count else 0)
        rows.put(chance[block.first_copy] if block.first_copy != at else 0)
        rows.put(at + 1 < count and page.blocks[at + 1].marks & _AFTER_IMAGE > 0)
        rows.put(block.kinds[HAN] / block.sample)
        for reach in range(3, 11, 7):
            rows.put(sum_before(self.masses, at, reach) / (sum_before(self.sizes, at, reach) + 1))
            rows.put(
                sum_after(self.masses, at, reach, count)
                / (sum_after(self.sizes, at, reach, count) + 1)
            )
