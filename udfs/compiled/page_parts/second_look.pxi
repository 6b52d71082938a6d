# Features made from the first look's chances, for the page's type and for the second look.

cdef int SECOND_FEATURES = 68
# The second look never rescues a block that the first is this sure of.
HOPELESS = 0.01


def among_peers(Features seen, const float[::1] chance):
    """The mean chance of the blocks that have each block's role."""
    cdef Outline page = seen.page
    cdef double[::1] mass = floats(page.count), size = floats(page.count)
    cdef Py_ssize_t[::1] alike = integers(page.name_count)
    cdef double[::1] means = floats(page.count)
    cdef Py_ssize_t at, role
    for at in range(page.count):
        mass[page.roles[at]] += chance[at] * (min(page.sizes[at], 300) + 1)
        size[page.roles[at]] += min(page.sizes[at], 300) + 1
        alike[page.box_names[page.box[at]]] += 1
    for at in range(page.count):
        role = page.roles[at]
        # In a box of its own kind, such as a byline beside the story, a block has no peers.
        has_peers = alike[page.box_names[page.box[at]]] > 1
        means[at] = mass[role] / size[role] if has_peers else chance[at]
    return means.base


def whole_page(Features seen, const float[::1] chance, list claims):
    """What a page's type is judged by: its likely main text, its prose and its claims."""
    cdef Outline page = seen.page
    cdef float[:, ::1] views = np.empty((2, page.count), np.float32)
    cdef double[::1] byline = floats(seen.text_cues.shape[1])
    cdef double mass, page_mass = 0, page_size = 0, near = 0, most = 0, run = 0, longest_run = 0
    cdef double punctuation = 0, headings = 0, linked_headings = 0, cut_short = 0, links = 0, size
    cdef Py_ssize_t at, cue, past_headline
    for at in range(page.count):
        size, past_headline = page.sizes[at], at - page.headline
        views[0, at] = mass = chance[at] * min(size, 1000)
        distance = 8 + seen.links_since[at] + fabs(past_headline)
        views[1, at] = min((size + 20) * seen.past[at] / distance, 10)
        page_mass, page_size = page_mass + mass, page_size + min(size, 1000)
        near += views[1, at]
        most = max(most, chance[at])
        # The longest run of text that no link or heading breaks.
        run = 0 if page.link_shares[at] > 0.5 or page.is_heading(at) else run
        run += mass * page.sentence_ends[at]
        longest_run = max(longest_run, run)
        punctuation += chance[at] * page.punctuation[at]
        if page.is_heading(at):
            headings += chance[at]
            linked_headings += seen.past[at] * (page.link_shares[at] > 0.85 and size > 20)
        cut_short += page.last_kind[at] == DOTS
        links += page.link_shares[at] * size * (size > 30) / 50
        for cue in range(byline.shape[0] if -3 <= past_headline < 8 and size < 100 else 0):
            byline[cue] = byline[cue] or seen.text_cues[at, cue] > 0
    for at in range(page.count):
        views[0, at] /= page_mass + 1e-6
        views[1, at] /= near + 1e-6
    totals = [log1p(page_mass / 50), log1p(longest_run / 50), log1p(punctuation), log1p(headings)]
    totals += [log1p(linked_headings), log1p(cut_short), log1p(links)]
    others = np.array([*totals, page_mass / (page_size + 1), most, *claims], np.float32)
    averages = (views.base @ seen.first_round).ravel()
    return np.concatenate([averages, byline.base, others], dtype=np.float32)


def second_round(Features seen, const float[::1] chance, const float[::1] types):
    """What the first round made of each block's surroundings."""
    cdef Outline page = seen.page
    cdef double[::1] size = floats(page.count), mass = floats(page.count)
    cdef double[::1] sure_mass = floats(page.count), merit = floats(page.box_count)
    cdef double most = 0, likely
    cdef Py_ssize_t at, rank, box, role, heading = 0
    for at in range(page.count):
        size[at] = min(page.sizes[at], 1000) + 1
        mass[at] = chance[at] * size[at]
        sure_mass[at], most = mass[at] * chance[at], max(most, chance[at])
    cdef double[::1] masses = running_sums(mass), sizes = running_sums(size)
    cdef double[::1] votes = page.votes(mass)
    cdef double[::1] role_mass = page.over_role(mass), role_size = page.over_role(size)
    cdef double total = masses[page.count] + 1e-9, log_total = log_up_to(total, 30_000)
    cdef double best_role = max(role_mass[best_of(role_mass)], 1e-9)
    for box in range(page.box_count):
        merit[box] = 2 * page.in_box(masses, box) - page.in_box(sizes, box)
    cdef Py_ssize_t purest = best_of(merit), best = best_of(votes)

    cdef Rows rows = Rows(page.count, SECOND_FEATURES)
    for at in range(page.count):
        rows.start(at)
        likely, role = chance[at], page.roles[at]
        rows.put(likely)
        rows.put(log((likely + 0.002) / (1.002 - likely)))
        for rank in range(3):
            box = page.holders[at, rank]
            rows.put(page.in_box(masses, box) / (page.in_box(sizes, box) + 1))
            rows.put(page.in_box(masses, box) / total)
            rows.put(votes[box])
        seen.towards(rows, purest)
        seen.towards(rows, best)
        rows.put(role_mass[role] / role_size[role])
        rows.put(role_mass[role] / best_role)
        rows.put(sqrt(masses[at] / total))
        rows.put(sqrt(fabs(1 - masses[at + 1] / total)))
        rows.put(chance[at - 1] if at else 0)
        rows.put(chance[at + 1] if at + 1 < page.count else 0)
        for rank in (3, 10):
            rows.put(sum_before(masses, at, rank) / (sum_before(sizes, at, rank) + 1))
            rows.put(sum_after(masses, at, rank) / (sum_after(sizes, at, rank) + 1))
    seen.from_headline(rows, sure_mass)
    for at in range(page.count):
        rows.start(at)
        heading = at if page.is_heading(at) else heading
        for rank in range(types.shape[0]):
            rows.put(types[rank])
        rows.put(chance[heading])
        rows.put(log_total)
        rows.put(chance[at] / (most + 1e-9))
    put_wording(rows, seen, chance)
    put_story(rows, seen, chance)
    return rows.whole()
