# A vector for inner loops, of plain data. std::vector clears what it adds, copies when it grows,
# and pushes a struct by way of memory, where reading it back stalls.

cdef extern from * nogil:
    """
    #include <algorithm>
    #include <cstdlib>
    #include <new>
    #include <utility>

    template <typename T>
    struct List {
        T* data = nullptr;
        size_t size = 0, capacity = 0;

        List() = default;
        List(List&& other) noexcept { swap(other); }
        ~List() { std::free(data); }

        void swap(List& other) {
            std::swap(data, other.data);
            std::swap(size, other.size);
            std::swap(capacity, other.capacity);
        }
        void grow(size_t least) {
            size_t larger = std::max(least, 2 * capacity);
            void* moved = std::realloc(data, larger * sizeof(T));
            if (!moved) throw std::bad_alloc();
            data = (T*)moved, capacity = larger;
        }
        T* room(size_t count) {
            if (size + count >= capacity) grow(size + count + 1);
            return data + size;
        }
        T* resize(size_t count) { size = 0; room(count); size = count; return data; }
        void push(T item) { *room(0) = item; size++; }
        void extend(const T* items, size_t count) {
            std::copy_n(items, count, room(count));
            size += count;
        }
    };
    """
    cdef cppclass List[T]:
        T* data
        size_t size
        void swap(List[T]& other)
        # Its end, with space for `count` items and one more, which takes what a loop discards.
        T* room(size_t count) except +
        # Its start, with that one spare item too. New items are not cleared.
        T* resize(size_t count) except +
        void push(T item) except +
        void extend(const T* items, size_t count) except +
