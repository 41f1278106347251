import { test } from "vitest";
import { checkCalls } from "../support/link.ts";

test("Lombok's accessors refer to their fields, and have their types", () =>
  checkCalls(`
    //- Customer.java
    class Customer { void greet() {} } // def: greet
    //- Order.java
    import lombok.*;
    import lombok.experimental.Accessors;
    @Data class Order<T> {
      Customer customer; // def: customer
      T extra; // def: extra
      boolean isPaid; // def: paid
      @Getter(AccessLevel.NONE) int secret;
      final int number = 1;
      @With @Accessors(fluent = true) Customer payer; // def: payer
      String note;
      String getNote() {} // def: written
    }
    //- Desk.java
    import lombok.val;
    @lombok.extern.slf4j.Slf4j class Desk {
      void serve(Order<Customer> order, java.util.List<Order<Customer>> all) {
        order.getCustomer().greet(); // calls: customer, greet
        order.getExtra().greet(); // calls: extra, greet
        order.setPaid(order.isPaid()); // calls: paid
        order.getSecret(); // calls: unresolved
        order.setNumber(2); // calls: unresolved
        order.withPayer(null).payer().greet(); // calls: payer, greet
        order.getNote(); // calls: written
        val held = order.getCustomer();
        held.greet(); // calls: greet
        all.stream().map(Order::getCustomer).forEach(each -> each.greet()); // calls: external, greet
        log.info("served"); // calls: external
      }
    }
  `));

test("an annotation that only has the name of Lombok's adds nothing", () =>
  checkCalls(`
    //- Order.java
    import lombok.Setter;
    import other.Data;
    @Data class Order {
      int total;
      void show() { getTotal(); } // calls: unresolved
    }
  `));

test("Lombok's builders and constructors", () =>
  checkCalls(`
    //- Shop.java
    import java.util.List;
    import lombok.*;
    import lombok.experimental.SuperBuilder;
    @SuperBuilder class Animal {
      String name; // def: name
    }
    @SuperBuilder(toBuilder = true) class Dog extends Animal { // def: dog
      @Singular List<String> tricks; // def: tricks
      void bark() {} // def: bark
    }
    class Lead { // def: class
      @Builder Lead(int length) {} // def: lead
    }
    @RequiredArgsConstructor(staticName = "of") @AllArgsConstructor class Price { // def: price
      final int cents;
      long tax;
      Price(String text) {} // def: parse
    }
    class Shop {
      void open(Dog dog) {
        Dog.builder().name("a").trick("sit").build().bark(); // calls: dog, name, tricks, bark
        dog.toBuilder().clearTricks(); // calls: dog, tricks
        Lead.builder().length(2).build(); // calls: class, lead
        new Price(1, 2); // calls: price
        new Price("1"); // calls: parse
        Price.of(1); // calls: price
      }
    }
  `));

test("a repository gives its entity, and the name of a query refers to the entity's fields", () =>
  checkCalls(`
    //- Pet.java
    class Owner {
      String lastName; // def: last
    }
    class Pet { // def: pet
      Owner owner; // def: owner
      int age; // def: age
      void feed() {} // def: feed
    }
    //- Pets.java
    import org.springframework.data.domain.*;
    import org.springframework.data.jpa.repository.*;
    interface Pets extends JpaRepository<Pet, Long> {
      Page<Pet> findAll(Pageable page); // def: paged
      long countByOwnerLastNameLikeAndAgeLessThan(String name, int age); // uses: owner, last, age
      @Query("select 1") long countByAge(); // uses: none
    }
    class Keeper {
      void round(Pets pets, Pet stray) {
        pets.findById(1L).orElseThrow().feed(); // calls: external, feed
        pets.saveAndFlush(stray).feed(); // calls: external, feed
        pets.findAll().get(0).feed(); // calls: external, feed
        pets.findAll(PageRequest.of(0, 5)).getContent().forEach(pet -> pet.feed()); // calls: paged, external, feed
      }
    }
  `));

test("Mockito and AssertJ give back the types that they were given", () =>
  checkCalls(`
    //- Mail.java
    class Mail {
      void send(String to) {} // def: text
      void send(int id) {} // def: number
    }
    //- MailTest.java
    import static org.assertj.core.api.Assertions.assertThat;
    import static org.mockito.BDDMockito.*;
    import static org.other.Checks.*;
    import org.mockito.*;
    class MailTest {
      void check(Mail mail, java.util.List<Mail> all) {
        expect("a").send(1); // calls: external
        verify(mail, times(2)).send(anyString()); // calls: external, text
        doThrow(new Error()).doNothing().when(spy(mail)).send(anyInt()); // calls: external, number
        then(mock(Mail.class)).should().send(eq("a")); // calls: external, text
        Mockito.inOrder(mail).verify(mail).send(1); // calls: external, number
        ArgumentCaptor.forClass(Mail.class).getValue().send(1); // calls: external, number
        assertThat(all).hasSize(1).allSatisfy(each -> each.send(1)); // calls: external, number
        assertThat(mail).isNotNull().satisfies(it -> it.send("a")); // calls: external, text
      }
    }
  `));
